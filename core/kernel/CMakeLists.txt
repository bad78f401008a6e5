tilecheck_library(kernel SOURCES Bundle.cpp PUBLIC tilecheck_problem tilecheck_result PRIVATE ${STATIC_ZLIB})
