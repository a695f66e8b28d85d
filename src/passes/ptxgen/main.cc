// What the clang that runs as WebAssembly lacks: the NVPTX back end, and warplab's passes.
//   ptxgen IN.bc -o OUT.ptx -card=sm_90 [-unoptimised] [-warplab-checks] [LLVM's options]
//   ptxgen IN.bc -o OUT.bc -host
//   ptxgen SECTIONS -o OUT.json -dwarf
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "passes/pipeline.h"
#include "passes/ptxgen/announcements.h"
#include "passes/ptxgen/device_names.h"
#include "passes/ptxgen/dwarf.h"

namespace {

llvm::cl::opt<std::string> input(llvm::cl::Positional, llvm::cl::Required);
llvm::cl::opt<std::string> output("o", llvm::cl::Required);
llvm::cl::opt<std::string> card("card");
llvm::cl::opt<bool> is_host_code("host");
llvm::cl::opt<bool> is_dwarf("dwarf");
llvm::cl::opt<bool> unoptimised("unoptimised");
llvm::cl::opt<bool> checks_wanted("warplab-checks");

std::unique_ptr<llvm::TargetMachine> machine_for(const llvm::Module& module) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  std::string problem;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), problem);
  if (target == nullptr) llvm::reportFatalUsageError(llvm::StringRef(problem));
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Fast;
  options.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::DisableDwarfDirectory;
  options.MCOptions.AsmVerbose = true;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      module.getTargetTriple(), card, "+ptx80", options, std::nullopt, std::nullopt,
      unoptimised ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Aggressive));
}

// As clang does it.
void optimise(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager cycles;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, tuning);
  warplab::passes::add_passes(builder, checks_wanted);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  builder
      .buildPerModuleDefaultPipeline(unoptimised ? llvm::OptimizationLevel::O0
                                                 : llvm::OptimizationLevel::O3)
      .run(module, modules);
}

void write_ptx(llvm::Module& module, llvm::raw_pwrite_stream& file) {
  const std::unique_ptr<llvm::TargetMachine> machine = machine_for(module);
  optimise(module, *machine);
  llvm::legacy::PassManager back_end;
  back_end.add(new llvm::TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  machine->addPassesToEmitFile(back_end, file, nullptr, llvm::CodeGenFileType::AssemblyFile);
  back_end.run(module);
}

}  // namespace

int main(int count, char** arguments) {
  llvm::cl::ParseCommandLineOptions(count, arguments);
  const llvm::ExitOnError unless_failed("ptxgen: ");
  llvm::LLVMContext context;
  // As a stream, since files cannot be mapped here.
  const auto bitcode =
      unless_failed(llvm::errorOrToExpected(llvm::MemoryBuffer::getFileAsStream(input)));
  const std::unique_ptr<llvm::Module> module =
      is_dwarf ? nullptr : unless_failed(llvm::parseBitcodeFile(*bitcode, context));
  std::error_code error;
  llvm::raw_fd_ostream file(output, error);
  unless_failed(llvm::errorCodeToError(error));
  if (is_dwarf) {
    warplab::passes::write_dwarf_as_json(bitcode->getBuffer(), file);
  } else if (is_host_code) {
    warplab::passes::match_device_names(*module);
    warplab::passes::add_announcements(*module);
    llvm::WriteBitcodeToFile(*module, file);
  } else {
    write_ptx(*module, file);
  }
  file.close();
  std::_Exit(context.getDiagHandlerPtr()->HasErrors ? 1 : 0);
}
