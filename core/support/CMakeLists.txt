tilecheck_library(support SOURCES AwakeClock.cpp Terminal.cpp)
