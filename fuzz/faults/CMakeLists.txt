tilecheck_library(faults
  SOURCES Faults.cpp MachineCode.cpp AbortCompiler.cpp AccumulateF16.cpp
    AdrenoSquareTile.cpp DeriveExtent.cpp
    DivergentBarrier.cpp DropBarrier.cpp DropFence.cpp DropKTail.cpp DropLoopBarrier.cpp
    DropOffset.cpp DropPrologueBarrier.cpp DropStoreMask.cpp DropWait.cpp DuplicateWorkgroups.cpp
    EndlessKernel.cpp GridOnY.cpp LeaveUnlowered.cpp LongPrologue.cpp LooseWait.cpp NarrowOffset.cpp
    OversizeWorkgroup.cpp PadOneOperand.cpp PromoteGenericConv.cpp RepeatZeroing.cpp
    ShortPrefetch.cpp SignedBoundsCheck.cpp SkipClear.cpp SkipReductionPad.cpp SkipZeroing.cpp
    SwapReductionOrder.cpp TruncateInputs.cpp UndercountShared.cpp WrongAccumulatorLayout.cpp
    WrongLaneOffset.cpp
  PUBLIC tilecheck_codegen PRIVATE tilecheck_emulator_loader deps::mlir)
tilecheck_reuse_mlir_header(tilecheck_faults)
