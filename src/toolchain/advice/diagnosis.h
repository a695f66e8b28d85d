#pragma once

#include <optional>
#include <vector>

#include "toolchain/advice/book_code.h"
#include "toolchain/compilers/compiler.h"
#include "toolchain/sources/sources.h"

// What a compiler's complaints mean for someone who is using warplab. Nothing that succeeds depends
// on their wording: at worst the user gets the compiler's words alone.
namespace warplab::toolchain {

// Says that clang cannot do `what`, and how to get nvcc.
std::string needs_nvcc(std::string_view what);

// Whether the program needs -rdc=true.
bool needs_relocatable_code(std::string_view diagnostics);

// Whether it includes <nvToolsExt.h> or its kin from where they once were.
bool misses_old_nvtx(std::string_view diagnostics);

// Whether it includes a header of NVIDIA's that warplab has not, such as Thrust's.
bool misses_toolkit_header(std::string_view diagnostics);

// Projects written for nvcc pass options that only GCC has.
Strings options_unknown_to_clang(std::string_view diagnostics);

struct BookCodeUse {
  const DroppedName* dropped;
  SourceLine where;
};

// The dropped names that the user's code has and that the compiler complained of.
std::vector<BookCodeUse> book_code_in(std::string_view diagnostics, const Sources& sources);

// The cause of a failure, where warplab knows more than the compiler said.
std::optional<std::string> explain_failure(std::string_view diagnostics, const Sources& sources,
                                           const CompilerFacts& compiler, const Target& target);

// The symbols that a linker could not find.
Strings undefined_names(std::string_view diagnostics);

}  // namespace warplab::toolchain
