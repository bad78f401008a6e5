#include "core/codegen/amdgpu/CodeObject.h"

#include "core/codegen/amdgpu/MissingWaits.h"
#include "core/support/Stopwatch.h"

#include <lld/Common/Driver.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <mlir/Target/LLVM/ROCDL/Utils.h>
#include <mlir/Target/LLVMIR/Export.h>

LLD_HAS_DRIVER(elf)

namespace tilecheck::tile {
namespace {

constexpr unsigned codeObjectVersion = 500;

std::unique_ptr<llvm::TargetMachine> makeTargetMachine(std::string_view chip, int64_t optLevel) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeAMDGPUAsmPrinter();
  const llvm::Triple triple("amdgcn-amd-amdhsa");
  std::string unused;
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, unused)
          ->createTargetMachine(triple, chip, "", {}, llvm::Reloc::PIC_, std::nullopt,
                                *llvm::CodeGenOpt::getLevel(static_cast<int>(optLevel))));
}

/// Marks inline assembly as convergent. MLIR 22 emits gfx908's barrier as plain inline assembly,
/// which LLVM could otherwise duplicate into both sides of a divergent branch.
void makeBarriersConvergent(llvm::Module &module) {
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->isInlineAsm()) {
        call->setConvergent();
        function.setConvergent();
      }
}

/// Lets a hook skip LLVM's optional passes.
class HookGate : public llvm::OptPassGate {
public:
  explicit HookGate(const CompileHooks &hooks) : hooks(hooks) {}
  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef) const override {
    return hooks.shouldRunLlvmPass(pass);
  }
  bool isEnabled() const override { return hooks.shouldRunLlvmPass != nullptr; }

private:
  const CompileHooks &hooks;
};

void optimize(llvm::Module &module, llvm::TargetMachine &machine, int64_t optLevel) {
  // The config decides how far each loop is unrolled, so LLVM must not unroll further.
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = tuning.LoopInterleaving = tuning.LoopVectorization = false;
  tuning.SLPVectorization = optLevel > 1;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptPassGateInstrumentation gate(module.getContext());
  gate.registerCallbacks(callbacks);
  llvm::PassBuilder passes(&machine, tuning, std::nullopt, &callbacks);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraphs;
  llvm::ModuleAnalysisManager modules;
  passes.registerModuleAnalyses(modules);
  passes.registerCGSCCAnalyses(callGraphs);
  passes.registerFunctionAnalyses(functions);
  passes.registerLoopAnalyses(loops);
  passes.crossRegisterProxies(loops, functions, callGraphs, modules);
  using Level = llvm::OptimizationLevel;
  passes
      .buildPerModuleDefaultPipeline(
          std::array{Level::O0, Level::O1, Level::O2, Level::O3}.at(optLevel))
      .run(module, modules);
}

/// Expands i8 vector reductions into scalar adds. LLVM 22's SLP vectorizer creates these
/// reductions, and its AMDGPU back end crashes on them.
void expandByteReductions(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (function.getIntrinsicID() != llvm::Intrinsic::vector_reduce_add ||
        !function.getReturnType()->isIntegerTy(8))
      continue;
    for (llvm::User *user : llvm::make_early_inc_range(function.users())) {
      auto *call = llvm::cast<llvm::CallInst>(user);
      llvm::IRBuilder<> builder(call);
      call->replaceAllUsesWith(llvm::getOrderedReduction(
          builder, builder.getInt8(0), call->getArgOperand(0), llvm::Instruction::Add));
      call->eraseFromParent();
    }
  }
}

/// With 16-bit registers on RDNA3, LLVM 22 widens a selected pair of bytes by an invalid copy, and
/// then emits a move from an unrelated scalar register. A function with such a select does without
/// those registers.
void avoidHalfRegistersForBytePairs(llvm::Module &module) {
  llvm::Type *pair = llvm::FixedVectorType::get(llvm::Type::getInt8Ty(module.getContext()), 2);
  for (llvm::Function &function : module)
    if (llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction &instruction) {
          return llvm::isa<llvm::SelectInst>(instruction) && instruction.getType() == pair;
        }))
      function.addFnAttr("target-features", "-real-true16");
}

/// LLVM 22's back end converts an i32 to bf16 through f32, and so rounds twice. Through f64 it
/// rounds once. This must follow the optimizer, which folds a conversion through f64 into a direct
/// one.
void convertToBf16ThroughF64(llvm::Module &module) {
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (!llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(instruction) ||
          !instruction.getType()->getScalarType()->isBFloatTy() ||
          instruction.getOperand(0)->getType()->getScalarSizeInBits() <= 24)
        continue;
      llvm::IRBuilder<> builder(&instruction);
      llvm::Value *exact = builder.CreateCast(
          llvm::cast<llvm::CastInst>(instruction).getOpcode(), instruction.getOperand(0),
          instruction.getType()->getWithNewType(builder.getDoubleTy()));
      instruction.replaceAllUsesWith(builder.CreateFPTrunc(exact, instruction.getType()));
      instruction.eraseFromParent();
    }
}

/// LLVM 22's back end treats a WMMA or a scaled MFMA as a per-lane operation, and sinks it and its
/// inputs into divergent branches. To prevent that, the last instruction of each accumulation chain
/// gets a use in inline assembly with side effects, which cannot move.
void pinMatrixProducts(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (!function.getName().starts_with("llvm.amdgcn.mfma.scale.") &&
        !function.getName().starts_with("llvm.amdgcn.wmma."))
      continue;
    llvm::Type *nothing = llvm::Type::getVoidTy(module.getContext());
    auto *use =
        llvm::InlineAsm::get(llvm::FunctionType::get(nothing, function.getReturnType(), false), "",
                             "v", /*hasSideEffects=*/true);
    auto continuesChain = [&](llvm::User *user) {
      auto *call = llvm::dyn_cast<llvm::CallInst>(user);
      return llvm::isa<llvm::PHINode>(user) || (call && call->getCalledFunction() == &function);
    };
    for (llvm::User *product : function.users())
      if (llvm::none_of(product->users(), continuesChain))
        llvm::IRBuilder<>(llvm::cast<llvm::Instruction>(product)->getNextNode())
            .CreateCall(use, product);
  }
}

llvm::SmallString<0> emit(llvm::Module &module, llvm::TargetMachine &machine,
                          llvm::CodeGenFileType type) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr, type);
  passes.run(module);
  return bytes;
}

/// Appends an LLVM error to the string `errors`. LLVM's default handler would end the process.
void collectError(const llvm::DiagnosticInfo *diagnostic, void *errors) {
  if (diagnostic->getSeverity() != llvm::DS_Error)
    return;
  llvm::raw_string_ostream stream(*static_cast<std::string *>(errors));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
}

/// Links through temporary files, because lld reads and writes only files.
llvm::Expected<std::vector<std::byte>> link(llvm::StringRef object) {
  llvm::SmallString<128> input;
  llvm::SmallString<128> output;
  for (auto *path : {&input, &output})
    if (std::error_code error = llvm::sys::fs::createTemporaryFile("tilecheck", "o", *path))
      return llvm::createFileError(*path, error);
  const llvm::FileRemover removeInput(input);
  const llvm::FileRemover removeOutput(output);
  if (llvm::Error error = llvm::writeToOutput(input, [&](llvm::raw_ostream &stream) {
        stream << object;
        return llvm::Error::success();
      }))
    return error;

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  if (lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1", input.c_str(), "-o",
                    output.c_str()},
                   stream, stream, {{lld::Gnu, &lld::elf::link}})
          .retCode != 0)
    return llvm::createStringError(messages);
  auto linked = llvm::MemoryBuffer::getFile(output);
  if (!linked)
    return llvm::createFileError(output, linked.getError());
  const auto bytes = std::as_bytes(std::span((*linked)->getBuffer()));
  return std::vector(bytes.begin(), bytes.end());
}

} // namespace

llvm::Expected<std::vector<std::byte>> makeCodeObject(mlir::Operation *kernels,
                                                      std::string_view chip, int64_t optLevel,
                                                      const CompileHooks &hooks,
                                                      CompileTimes &times) {
  Stopwatch watch;
  HookGate gate(hooks);
  llvm::LLVMContext context;
  context.setOptPassGate(gate);
  std::string errors;
  context.setDiagnosticHandlerCallBack(collectError, &errors);
  const std::unique_ptr<llvm::Module> module = mlir::translateModuleToLLVMIR(kernels, context);
  if (!module)
    return llvm::createStringError("translation to LLVM IR failed");
  const std::unique_ptr<llvm::TargetMachine> machine = makeTargetMachine(chip, optLevel);
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  module->addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version", codeObjectVersion);
  makeBarriersConvergent(*module);
  optimize(*module, *machine, optLevel);
  expandByteReductions(*module);
  avoidHalfRegistersForBytePairs(*module);
  convertToBf16ThroughF64(*module);
  pinMatrixProducts(*module);

  if (hooks.onLlvmIr) {
    std::string text;
    llvm::raw_string_ostream(text) << *module;
    hooks.onLlvmIr(text);
  }
  llvm::SmallString<0> object;
  if (const AssemblyPatch patch = patchForMissingWaits(*module, chip)) {
    const std::string assembly =
        patch(emit(*module, *machine, llvm::CodeGenFileType::AssemblyFile).str().str());
    if (hooks.onAssembly)
      hooks.onAssembly(assembly);
    if (!errors.empty())
      return llvm::createStringError(errors);
    const auto assembled = mlir::ROCDL::assembleIsa(assembly, machine->getTargetTriple().str(),
                                                    chip, "", [&] { return kernels->emitError(); });
    if (mlir::failed(assembled))
      return llvm::createStringError("LLVM cannot assemble its own output");
    object.assign(assembled->begin(), assembled->end());
  } else {
    if (hooks.onAssembly)
      hooks.onAssembly(
          emit(*llvm::CloneModule(*module), *machine, llvm::CodeGenFileType::AssemblyFile).str());
    object = emit(*module, *machine, llvm::CodeGenFileType::ObjectFile);
  }
  times.llvmSeconds += watch.lap();
  if (!errors.empty())
    return llvm::createStringError(errors);
  llvm::Expected<std::vector<std::byte>> code = link(object);
  times.linkSeconds += watch.lap();
  return code;
}

} // namespace tilecheck::tile
