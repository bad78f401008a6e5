# The programs find the stand-in and the suites beside their own folder, so the layout is fixed.
set_target_properties(tilecheck tilecheck-opt PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS tilecheck tilecheck-run tilecheck-opt DESTINATION bin)
install(TARGETS amdhip64 DESTINATION lib/tilecheck)
list(TRANSFORM hipVersions PREPEND $<TARGET_FILE:amdhip64>. OUTPUT_VARIABLE hipLinks)
install(FILES ${hipLinks} DESTINATION lib/tilecheck)
install(DIRECTORY suites examples DESTINATION share/tilecheck USE_SOURCE_PERMISSIONS)
install(PROGRAMS scripts/install-lavapipe scripts/install-packages
  DESTINATION share/tilecheck/scripts)
install(FILES cli/completion.bash DESTINATION share/bash-completion/completions RENAME tilecheck)
install(FILES README.md DESTINATION share/doc/tilecheck)
install(DIRECTORY docs DESTINATION share/doc/tilecheck)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(tilecheckConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/tilecheckConfig.cmake ${PROJECT_BINARY_DIR}/tilecheckConfigVersion.cmake
  DESTINATION lib/cmake/tilecheck)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tilecheck developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds wrong GPU code for matmuls and convolutions")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, spirv-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, git")
include(CPack)
