tilecheck_test(config SOURCES ConfigTest.cpp GoldenTest.cpp VulkanConfigTest.cpp
  LINK tilecheck_config tilecheck_reports tilecheck_test_support)
add_dependencies(config_test tilecheck)
target_compile_definitions(config_test PRIVATE TILECHECK="$<TARGET_FILE:tilecheck>")
