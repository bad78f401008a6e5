# Whoever links it chooses the shared LLVM or the static one.
tilecheck_library(emulator_loader SOURCES loader/CodeObject.cpp loader/Disassembler.cpp
  loader/OffloadBundle.cpp)
target_include_directories(tilecheck_emulator_loader SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
tilecheck_library(emulator
  SOURCES Arguments.cpp Dispatch.cpp Emulator.cpp Events.cpp KernelRun.cpp Module.cpp
    ParallelDispatch.cpp Sample.cpp SamplePlan.cpp
    isa/Counters.cpp isa/Memory.cpp isa/Mnemonics.cpp isa/Program.cpp isa/Syntax.cpp isa/Timing.cpp
    decode/Decoder.cpp decode/FastHandlers.cpp decode/LaneMaps.cpp decode/MemoryOperands.cpp decode/RegisterUses.cpp
    wave/Probing.cpp wave/Step.cpp wave/Wave.cpp
    checkers/AccessLog.cpp checkers/Barriers.cpp checkers/ByteStamps.cpp checkers/Fills.cpp
    checkers/GlobalHandovers.cpp checkers/Locks.cpp checkers/StaleScalars.cpp checkers/StoreTurns.cpp
    checkers/WaitStates.cpp
    checkers/Handovers.cpp checkers/UndefinedBits.cpp checkers/UndefinedBranches.cpp checkers/UndefinedUses.cpp checkers/Waits.cpp
    instructions/Addressing.cpp instructions/Atomics.cpp instructions/Control.cpp
    instructions/DotProducts.cpp instructions/ElementaryFunctions.cpp instructions/FloatModes.cpp
    instructions/LaneMoves.cpp instructions/Matrix.cpp instructions/MatrixElements.cpp
    instructions/Opcodes.cpp instructions/ScalarAlu.cpp instructions/SmallFloats.cpp
    instructions/SparseMatrix.cpp instructions/Transfers.cpp instructions/VectorCompare.cpp
    instructions/VectorConversions.cpp instructions/VectorFloat.cpp instructions/VectorInteger.cpp
    memory/AddressSpace.cpp memory/DevicePrintf.cpp memory/InputMemory.cpp memory/LocalMemory.cpp
    memory/OutputMemory.cpp memory/RuntimeMemory.cpp memory/ScratchMemory.cpp memory/SharedMemory.cpp
    memory/Copies.cpp memory/Transfers.cpp
    trace/Definedness.cpp trace/TraceRun.cpp trace/TraceWriter.cpp trace/TracedAccesses.cpp
    trace/Tracer.cpp trace/LoadPlan.cpp
  PUBLIC tilecheck_kernel PRIVATE tilecheck_emulator_loader)
