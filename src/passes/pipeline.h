#pragma once

namespace llvm {
class PassBuilder;
}

// What warplab does to the LLVM IR of device code. plugin.cc brings it into clang, and a program
// that runs LLVM's optimiser itself can link the other files.
namespace warplab::passes {

// Call it before building a default pipeline, at any level of optimisation. With `checks`, the
// program is for `warplab check` alone, so code may be added that a profile must not count.
void add_passes(llvm::PassBuilder& builder, bool checks);

}  // namespace warplab::passes
