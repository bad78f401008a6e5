tilecheck_library(target SOURCES Target.cpp VulkanLimits.cpp PUBLIC tilecheck_problem)
