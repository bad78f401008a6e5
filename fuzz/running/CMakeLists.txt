# Nothing here may see LLVM or MLIR, since tilecheck-run is made of it.
tilecheck_library(running
  SOURCES Artifacts.cpp CheckBundle.cpp Duplicates.cpp GivenData.cpp Gpus.cpp Sampling.cpp SpareCores.cpp
    TrialFiles.cpp TrialIo.cpp Trials.cpp Worker.cpp WorkerPool.cpp
  PUBLIC tilecheck_kernel tilecheck_oracle tilecheck_reports
  PRIVATE tilecheck_hip tilecheck_npy tilecheck_vulkan)
