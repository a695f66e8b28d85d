#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "storage/text.h"
#include "support/error.h"
#include "toolchain/compilers/target.h"

namespace warplab::toolchain {

enum class SourceKind : std::uint8_t { Cuda, Cxx, C };

// What an nvcc command line asks for, in a form that either compiler can be given.
struct CompilerFlags {
  // Whole -D and -U options, in order.
  Strings macros;
  Strings include_folders;
  Strings system_include_folders;
  Strings pre_includes;
  std::optional<SourceKind> kind;
  std::string standard;
  // For host code; device code is optimised unless `device_debug` is set.
  std::string optimisation;

  // Empty means the card's own.
  std::vector<Architecture> architectures;
  bool relocatable = false;
  bool device_debug = false;
  bool per_thread_stream = false;
  bool fast_math = false;
  std::optional<bool> flush_to_zero;
  std::optional<bool> precise_division;
  std::optional<bool> precise_square_root;
  std::optional<bool> fused_multiply_add;
  bool no_warnings = false;

  std::string host_compiler;
  Strings host_options;
  Strings linker_options;
  Strings library_folders;
  Strings libraries;
  // Tuning and diagnostics that mean nothing to clang.
  Strings nvcc_options;

  // The short name of an option that asks for something other than a program, such as "c" or "ptx".
  std::string phase;
  bool shared = false;
  std::string output;
  bool write_dependencies = false;
  std::string dependency_file;
  std::string dependency_target;
  bool phony_dependencies = false;
  bool forward_unknown = false;
  bool verbose = false;
  bool dry_run = false;
  bool run = false;
  Strings run_arguments;

  bool links() const { return phase.empty() || phase == "dlink" || phase == "lib"; }
  bool makes_objects() const { return links() || phase == "c" || phase == "dc"; }
  bool lists_dependencies_only() const { return phase == "M" || phase == "MM"; }
};

// Takes one option from the front of `arguments`. Returns how many of them it used: none if the
// first is not a compiler option.
Result<std::size_t> take_flag(std::span<const std::string> arguments, CompilerFlags& flags);

// Every spelling that take_flag() knows, for suggestions.
Strings flag_names();

}  // namespace warplab::toolchain
