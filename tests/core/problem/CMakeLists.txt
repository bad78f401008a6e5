tilecheck_test(problem SOURCES ElementTypeTest.cpp ProblemTextTest.cpp RunTimeSizesTest.cpp
  LINK tilecheck_test_support deps::llvm)
