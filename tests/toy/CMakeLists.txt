add_executable(tilecheck-toy Toy.cpp)
target_link_libraries(tilecheck-toy PRIVATE tilecheck_cli tilecheck_registry tilecheck_test_support)
tilecheck_lit_tests(toy ${CMAKE_CURRENT_SOURCE_DIR}/commands.test)
