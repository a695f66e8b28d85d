#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CommandLine.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "passes/pipeline.h"

namespace {
llvm::cl::opt<bool> checks_wanted("warplab-checks");
}

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warplab", LLVM_VERSION_STRING,
          [](llvm::PassBuilder& builder) { warplab::passes::add_passes(builder, checks_wanted); }};
}
