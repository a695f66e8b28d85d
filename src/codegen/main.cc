// Reads a jit::Description, and writes its jit::Product. See jit/compiler.h.
#include <sys/resource.h>

#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>

#include "codegen/stages.h"
#include "jit/bytes.h"

int main(int /*count*/, char** arguments) try {
  using namespace warplab;
  // Nothing else would stop it once its program has ended.
  constexpr rlimit kSeconds{120, 120};
  constexpr rlimit kNoCore{};
  setrlimit(RLIMIT_CPU, &kSeconds);
  setrlimit(RLIMIT_CORE, &kNoCore);

  const auto input = llvm::MemoryBuffer::getSTDIN();
  const auto description =
      jit::from_bytes<jit::Description>(input ? (*input)->getBuffer().str() : "");
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  codegen::LaneFunctions functions(std::filesystem::path(arguments[0]).replace_filename("lanes.bc"),
                                   context);
  const auto machine = codegen::machine_for(functions.triple(), description.simd);
  llvm::Module module("kernel", context);
  module.setTargetTriple(functions.triple());
  module.setDataLayout(machine->createDataLayout());
  jit::Product product = codegen::write_kernel(module, description, functions);
  codegen::add_image(module, *machine, product);
  llvm::outs() << jit::to_bytes(product);
} catch (const std::exception& error) {
  llvm::errs() << "warplab-codegen is run by warplab itself: " << error.what() << '\n';
  return 1;
}
