#include "toolchain/compilers/clang_family.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <tuple>

#include "lower/refusals.h"
#include "toolchain/compilers/ptx_edits.h"
#include "toolchain/installation.h"
#include "toolchain/sources/sources.h"
#include "toolchain/sources/workspace.h"

namespace warplab::toolchain {

Strings source_options(const Unit& unit, const Recipe& recipe, Side side,
                       const Strings& for_front_end) {
  const CompilerFlags& flags = recipe.flags;
  Strings options{"-isystem", recipe.headers};
  // nvcc and GCC let these pass, so programs written for them have them.
  append(options, {"-Wno-c++11-narrowing", "-Wno-register", "-Wno-vla-cxx-extension",
                   "-Wno-reserved-user-defined-literal", "-Wno-unknown-warning-option",
                   "-Wno-error=implicit-function-declaration", "-Wno-error=int-conversion",
                   "-fno-strict-return"});
  if (!flags.standard.empty() && flags.standard.contains("++") != (unit.kind == SourceKind::C)) {
    options.push_back("-std=" + flags.standard);
  }
  if (flags.no_warnings) options.emplace_back("-w");
  if (flags.per_thread_stream) options.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  if (flags.relocatable) options.emplace_back("-D__CUDACC_RDC__");
  append(options, flags.macros);

  for (const auto& [option, folders] : {std::pair("-I", flags.include_folders),
                                        std::pair("-isystem", flags.system_include_folders)}) {
    // NVIDIA's headers would shadow ours, and clang cannot compile them without the rest.
    for (const std::string& folder : folders) {
      if (!is_toolkit_folder(folder)) append(options, {option, folder});
    }
  }
  const Path& compiled = side == Side::Device ? recipe.device_headers : recipe.host_headers;
  if (unit.kind == SourceKind::Cuda && compiled.empty()) {
    append(options, {"-include", "cuda_runtime.h"});
  } else if (unit.kind == SourceKind::Cuda) {
    for (const std::string& word : Strings{"-include-pch", compiled}) {
      append(options, for_front_end);
      options.push_back(word);
    }
  }
  add_each(options, "-include", flags.pre_includes);
  return options;
}

Strings cuda_front_end_options(const Unit& unit, const Recipe& recipe) {
  Strings options{// Selects the launch calls of today's runtime.
                  "-target-sdk-version=12.0", "-fcuda-allow-variadic-functions",
                  // C++20's modules would merge a compiled header's host and device overloads.
                  "-fno-cxx-modules",
                  // Both sides must agree on the names of static kernels.
                  "-cuid=" + digest({unit.object})};
  if (recipe.flags.per_thread_stream) options.emplace_back("-fgpu-default-stream=per-thread");
  if (recipe.flags.fast_math) options.emplace_back("-D__USE_FAST_MATH__");
  if (recipe.flags.device_debug) options.emplace_back("-D__CUDACC_DEBUG__");
  return options;
}

Strings back_end_options(const CompilerFlags& flags) {
  Strings options;
  if (!flags.precise_division.value_or(!flags.fast_math))
    options.emplace_back("-nvptx-prec-divf32=1");
  if (!flags.precise_square_root.value_or(!flags.fast_math))
    options.emplace_back("-nvptx-prec-sqrtf32=0");
  const bool fuses = flags.fused_multiply_add.value_or(true) && !flags.device_debug;
  options.emplace_back(fuses ? "-nvptx-fma-level=2" : "-nvptx-fma-level=0");
  return options;
}

Result<> finish_ptx(const Unit& unit, const Recipe& recipe) {
  Result<std::string> ptx = read_file(unit.by_product(".ptx"));
  if (!ptx) return std::unexpected(ptx.error());
  // Code for a newer target than clang knows must still fail on a card that is too old for it.
  const Target& target = recipe.target;
  if (target.wanted.number > target.code.number) ptx = retargeted(*ptx, target.wanted.name());
  ptx = with_cluster_dims(*ptx);
  for (const std::string& option : recipe.flags.nvcc_options) {
    const unsigned registers = leading_number(line_after(option, "-maxrregcount=")).value_or(0);
    if (registers != 0) ptx = with_register_limit(*ptx, registers);
  }
  if (makes_ptx_only(recipe)) return write_file(unit.object, *ptx);
  // The runtime finds the end of the text by a NUL.
  return write_file(unit.by_product(".ptx"), *ptx + '\0');
}

bool may_affect_headers(std::string_view macro) {
  return macro.starts_with('_') || macro.starts_with("NDEBUG") || macro.starts_with("CUDA") ||
         macro.starts_with("WARPLAB");
}

void ClangFamily::prepare(std::span<const Unit> units, Recipe& recipe, const Cache& cache) const {
  if (!recipe.flags.makes_objects() ||
      std::ranges::count(units, SourceKind::Cuda, &Unit::kind) == 0)
    return;
  // Threads that judge a class all want the same headers at once.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const Result<TemporaryFolder> folder = TemporaryFolder::create();
  if (!folder) return;
  Recipe shared = recipe;
  CompilerFlags& flags = shared.flags;
  // A header is compiled alike for every command.
  shared.for_checking = false;
  std::erase_if(flags.macros,
                [](std::string_view option) { return !may_affect_headers(option.substr(2)); });
  const bool headers_are_plain = flags.pre_includes.empty() && flags.include_folders.empty();
  const Strings further = headers_are_plain ? further_headers(units, recipe) : Strings();
  flags.include_folders = flags.system_include_folders = flags.pre_includes = {};

  std::vector<Invocation> jobs;
  std::vector<std::tuple<Path*, std::string, Unit>> wanted;
  // A browser hands the host's to another worker, and so must hear of them first.
  for (const auto& [side, headers] : {std::pair(Side::Host, &Recipe::host_headers),
                                      std::pair(Side::Device, &Recipe::device_headers)}) {
    if (side == Side::Host && recipe.device_only) continue;
    Recipe own = shared;
    Unit unit{.source = empty_file(recipe), .object = "/headers"};
    const auto pass = [&] { return header_pass(side, unit, own); };
    // The browser's engine comes with the commonest, and others build on CUDA's.
    const auto takes_installed = [&](const std::string& key) {
      const Path installed = library_folder() / "precompiled" / key;
      if (!is_file(installed)) return false;
      recipe.*headers = own.*headers = installed;
      return true;
    };
    if (!further.empty()) takes_installed(digest(pass().arguments));
    own.flags.pre_includes = further;
    const std::string key = digest(pass().arguments);
    if (takes_installed(key)) continue;
    if (const std::optional<Cache::Entry> entry = cache.find(key)) {
      recipe.*headers = entry->file;
      continue;
    }
    unit.object = folder->path() / key;
    jobs.push_back(pass());
    wanted.emplace_back(&(recipe.*headers), key, unit);
  }

  Cache::Origin origin{.tools = facts().tools};
  const Result<std::vector<Outcome>> outcomes = run_all(jobs);
  // Whatever went wrong here is reported when the program itself is compiled.
  if (!outcomes || !std::ranges::all_of(*outcomes, &Outcome::succeeded)) return;
  for (const auto& [side, key, unit] : wanted) {
    origin.inputs = included_files(unit);
    if (const auto entry = cache.store(key, {.file = unit.object}, origin)) *side = entry->file;
  }
}

std::string ClangFamily::review(const Unit& unit, const Recipe& recipe) const {
  if (!recipe.flags.makes_objects()) return {};
  const std::string ptx = with_cluster_dims(read_file(unit.by_product(".ptx")).value_or(""));
  if (const auto name = recipe.flags.relocatable ? std::nullopt : unresolved_extern(ptx))
    return fmt::format("Unresolved extern '{}'\n", *name);
  const Architecture& wanted = recipe.target.wanted;
  std::string complaints;
  for (const std::string& line : lower::refusals(ptx, {wanted.number, !wanted.suffix.empty()}))
    complaints += line + '\n';
  return complaints;
}

}  // namespace warplab::toolchain
