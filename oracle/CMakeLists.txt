tilecheck_library(oracle
  SOURCES Allowed.cpp AllowedResults.cpp AllowedSums.cpp Comparison.cpp LoopSpace.cpp MatrixView.cpp
    RangeValues.cpp Reference.cpp Ties.cpp SampledTrial.cpp SpecialValues.cpp TrialData.cpp TrialPlan.cpp WholeTrial.cpp
  PUBLIC tilecheck_problem tilecheck_result PRIVATE Eigen3::Eigen)
