tilecheck_library(oracle
  SOURCES Allowed.cpp AllowedResults.cpp AllowedSums.cpp Block.cpp Comparison.cpp HeldInput.cpp
    LoopSpace.cpp MatrixView.cpp RangeValues.cpp Reference.cpp Summary.cpp TargetSums.cpp
    TermwiseSums.cpp Ties.cpp SampledTrial.cpp SpecialValues.cpp TrialData.cpp TrialPlan.cpp WholeTrial.cpp
    program/Attention.cpp program/Evaluator.cpp program/FloatIntervals.cpp program/Functions.cpp
    program/IntegerIntervals.cpp program/Intervals.cpp program/ProgramData.cpp program/ProgramTrials.cpp
    program/Reductions.cpp program/Sharpness.cpp program/Steering.cpp
  PUBLIC tilecheck_program tilecheck_result PRIVATE Eigen3::Eigen)
