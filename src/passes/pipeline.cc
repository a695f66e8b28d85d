#include "passes/pipeline.h"

#include <llvm/Passes/PassBuilder.h>

#include "passes/checks.h"
#include "passes/edits.h"

namespace warplab::passes {
namespace {

struct Edit : llvm::PassInfoMixin<Edit> {
  explicit Edit(void (*change)(llvm::Module&)) : change_(change) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) {
    change_(module);
    return llvm::PreservedAnalyses::none();
  }
  // With -G too.
  static bool isRequired() { return true; }

 private:
  void (*change_)(llvm::Module&);
};

// On the code as the front end wrote it: each variable is an alloca, and nothing is inlined.
void add_early_passes(llvm::ModulePassManager& passes, bool checks) {
  passes.addPass(Edit(keep_prints_together));
  passes.addPass(Edit(mark_grid_constants));
  if (checks) {
    passes.addPass(Edit(mark_indices));
    passes.addPass(Edit(mark_unset_variables));
  }
  passes.addPass(Edit(keep_vector_loads_whole));
}

// On optimised code, just before the back end.
void add_late_passes(llvm::ModulePassManager& passes, bool checks) {
  passes.addPass(Edit(widen_copies));
  passes.addPass(Edit(keep_grid_constants_in_place));
  passes.addPass(Edit(restore_lines_of_loads));
  passes.addPass(Edit(note_cluster_dims));
  if (checks) passes.addPass(Edit(name_callers));
}

}  // namespace

void add_passes(llvm::PassBuilder& builder, bool checks) {
  // Versions of LLVM differ in what else they pass.
  builder.registerPipelineStartEPCallback(
      [checks](llvm::ModulePassManager& passes, auto...) { add_early_passes(passes, checks); });
  builder.registerOptimizerLastEPCallback(
      [checks](llvm::ModulePassManager& passes, auto...) { add_late_passes(passes, checks); });
}

}  // namespace warplab::passes
