#pragma once

#include "toolchain/compilers/compiler.h"

// What the machine's clang and the one in WebAssembly have in common.
namespace warplab::toolchain {

enum class Side : std::uint8_t { Device, Host };

class ClangFamily : public Compiler {
 public:
  using Compiler::Compiler;

  // Reading the headers is over half of a small program's compile time.
  void prepare(std::span<const Unit> units, Recipe& recipe, const Cache& cache) const final;
  // With nvcc, it is ptxas that notices these.
  std::string review(const Unit& unit, const Recipe& recipe) const final;

 protected:
  // Those to compile ahead along with CUDA's.
  virtual Strings further_headers(std::span<const Unit> /*units*/, const Recipe& /*recipe*/) const {
    return {};
  }
  // Writes the precompiled header of `unit.source` to `unit.object`.
  virtual Invocation header_pass(Side side, const Unit& unit, const Recipe& recipe) const = 0;
};

// For every file, on either side. `for_front_end` goes before an option that the driver lacks.
Strings source_options(const Unit& unit, const Recipe& recipe, Side side,
                       const Strings& for_front_end);
// For a CUDA file, on either side.
Strings cuda_front_end_options(const Unit& unit, const Recipe& recipe);
// LLVM's own, for NVPTX.
Strings back_end_options(const CompilerFlags& flags);

// Adds all that the recipe asks for and clang cannot say to what the back end wrote. The PTX then
// is the unit's object if no more is wanted, and otherwise stays in place, ready to be embedded.
Result<> finish_ptx(const Unit& unit, const Recipe& recipe);

// Whether it can change what the CUDA headers, or the standard ones behind them, declare.
bool may_affect_headers(std::string_view macro);

inline bool makes_ptx_only(const Recipe& recipe) {
  return recipe.device_only || recipe.flags.phase == "ptx";
}

// Stands where clang needs a file and warplab has nothing to put in it.
inline Path empty_file(const Recipe& recipe) { return recipe.headers / "warplab/empty.h"; }

}  // namespace warplab::toolchain
