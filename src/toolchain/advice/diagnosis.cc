#include "toolchain/advice/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/catalogue.h"
#include "support/language.h"
#include "toolchain/compilers/toolkit_libraries.h"

namespace warplab::toolchain {
namespace {

using Phrases = std::initializer_list<std::string_view>;

bool mentions_any(std::string_view diagnostics, Phrases phrases) {
  return std::ranges::any_of(
      phrases, [diagnostics](std::string_view phrase) { return diagnostics.contains(phrase); });
}

std::string placed(const std::optional<SourceLine>& where, const std::string& text) {
  return where ? fmt::format("{}:{}: {}", where->file, where->line, text) : text;
}

// The first quoted name on each line that has one of the phrases.
Strings names_quoted_with(std::string_view diagnostics, Phrases phrases) {
  Strings names;
  for (const std::string& line : split(diagnostics, "\n")) {
    if (!mentions_any(line, phrases)) continue;
    const std::size_t message = line.contains("error: ") ? line.find("error: ") : 0;
    const Strings pieces = split(std::string_view(line).substr(message), "'`\"");
    if (pieces.size() > 1) names.push_back(pieces[1]);
  }
  return names;
}

Strings missing_headers(std::string_view diagnostics) {
  Strings headers = names_quoted_with(diagnostics, {"' file not found"});
  const std::string_view gcc_line = line_after(diagnostics, "fatal error: ");
  if (gcc_line.ends_with(": No such file or directory")) {
    headers.emplace_back(gcc_line.substr(0, gcc_line.find(':')));
  }
  return headers;
}

bool is_toolkit_header(std::string_view header) {
  return std::ranges::any_of(
      Phrases{"thrust/", "cub/", "cuda/", "nv/", "nvtx3/", "nvfunctional", "curand_", "cuda_",
              "cooperative_groups/", "crt/", "sm_", "library_types"},
      [header](std::string_view prefix) { return header.starts_with(prefix); });
}

std::optional<std::string> explain_header(const std::string& header, CompilerKind compiler) {
  if (header == "helper_cuda.h" || header == "helper_functions.h") {
    return tr("{} comes with NVIDIA's cuda-samples; add their Common folder with -I",
              "{} 属于 NVIDIA 的 cuda-samples；请用 -I 加上其中的 Common 目录", header);
  }
  if (!is_toolkit_header(header)) return refusal_for(header);
  return compiler == CompilerKind::Clang ? std::optional(needs_nvcc(header)) : std::nullopt;
}

// cudaMalloc, but not a program's own cuda_add or cudaAdd(int).
bool is_named_as_runtime_call(std::string_view name) {
  return name.size() > 4 && name.starts_with("cuda") && name[4] >= 'A' && name[4] <= 'Z' &&
         !name.contains('(');
}

std::optional<std::string> explain_missing_name(std::string_view diagnostics,
                                                const Sources& sources, CompilerKind compiler) {
  const auto error_at = [&](const std::string& name, const std::string& text) {
    return placed(sources.find(name), text);
  };
  for (const std::string& name : undefined_names(diagnostics)) {
    // Headers map cublasSgemm to cublasSgemm_v2.
    const std::string spelt = name.substr(0, name.find("_v2"));
    if (auto refusal = refusal_for(spelt)) return error_at(spelt, *refusal);
    if (is_named_as_runtime_call(name)) {
      return error_at(spelt, tr("warplab does not support {}", "warplab 不支持 {}", spelt));
    }
  }
  if (compiler != CompilerKind::Clang) return std::nullopt;
  for (const std::string& name :
       names_quoted_with(diagnostics, {"use of undeclared identifier", "unknown type name"})) {
    if (lower_case(name).starts_with("__nv_")) return error_at(name, needs_nvcc(name));
  }
  return std::nullopt;
}

// ptxas says "Feature 'redux' requires .target sm_80 or higher", and our headers say the same.
std::optional<std::string> explain_architecture(std::string_view diagnostics,
                                                const Target& target) {
  std::optional<unsigned> needed = leading_number(line_after(diagnostics, "requires .target sm_"));
  for (const auto& [name, since] : {std::pair("__reduce_add_sync", 80U),
                                    {"__reduce_min_sync", 80U},
                                    {"__reduce_max_sync", 80U},
                                    {"__reduce_and_sync", 80U},
                                    {"__reduce_or_sync", 80U},
                                    {"__reduce_xor_sync", 80U},
                                    {"tf32", 80U},
                                    {"__cluster_dims__", 90U},
                                    {"this_cluster", 90U},
                                    {"cluster_group", 90U}}) {
    if (since > target.code.number && has_word(diagnostics, name)) needed = since;
  }
  if (!needed || *needed <= target.code.number) return std::nullopt;

  std::vector<std::string_view> cards;
  for (const gpu::Gpu& card : gpu::catalogue()) {
    if (card.compute_capability() >= *needed) cards.push_back(card.name);
  }
  return tr(
      "this needs sm_{} or newer, and was compiled for sm_{}. Cards that have it, for --gpu: {}",
      "这段代码需要 sm_{} 或更新的架构，而编译目标是 sm_{}。可以用 --gpu 选择支持它的显卡：{}",
      *needed, target.code.name(), fmt::format("{}", fmt::join(cards, ", ")));
}

std::optional<std::string> explain_feature(std::string_view diagnostics, const Sources& sources) {
  if (const std::string_view what = line_after(diagnostics, "needs nvcc: "); !what.empty()) {
    return needs_nvcc(what);
  }
  if (mentions_any(diagnostics, {"'omp.h' file not found", "cannot find -lomp"})) {
    return tr(
        "clang's OpenMP is a package of its own; `sudo apt install libomp-19-dev` installs it",
        "clang 的 OpenMP 是单独的软件包；可以用 `sudo apt install libomp-19-dev` 安装");
  }
  if (mentions_any(diagnostics, {"reference to __global__ function", "kernel launch from __",
                                 "identifier 'cudaStreamTailLaunch'"})) {
    return needs_nvcc(tr("Launching a kernel from a kernel", "在核函数中启动核函数"));
  }
  if (diagnostics.contains("member declaration nearly matches") &&
      diagnostics.contains("out-of-line definition") && diagnostics.contains("__device__")) {
    return tr("clang wants a member's __device__ and __host__ repeated on its definition",
              "clang 要求在成员的定义处重复写出它的 __device__ 和 __host__");
  }
  if (diagnostics.contains("\"cudaDeviceSynchronize\") from a __")) {
    return tr(
        "since CUDA 12 a kernel cannot wait for its children. Today: put what follows the wait in "
        "a kernel of its own, launched as next<<<grid, block, 0, cudaStreamTailLaunch>>>(...)",
        "从 CUDA 12 "
        "起，核函数不能再等待它的子核函数。现在的写法：把等待之后的工作放进另一个核函数，"
        "用 next<<<grid, block, 0, cudaStreamTailLaunch>>>(...) 启动");
  }
  if (std::ranges::count(undefined_names(diagnostics), "main") != 0 && !sources.find("main")) {
    return tr(
        "there is no main() to run; name the file that has it too. For an exercise, use `warplab "
        "learn check`",
        "没有可运行的 main()；请把包含它的文件也写在命令里。如果这是练习，请用 `warplab learn "
        "check`");
  }
  return std::nullopt;
}

// "texture" and "surface" are ordinary words, unless they are used as templates.
bool is_used_as_dropped(const DroppedName& dropped, const Sources& sources) {
  if (dropped.name != "texture" && dropped.name != "surface") return true;
  return std::ranges::any_of(sources.files(), [&](const SourceFile& file) {
    return replace_all(file.code, " ", "").contains(std::string(dropped.name) + '<');
  });
}

}  // namespace

std::string needs_nvcc(std::string_view what) {
#ifdef __wasm__
  return tr("{} needs nvcc, which only warplab for Linux can use",
            "{} 需要 nvcc，而只有 Linux 版的 warplab 能使用它", what);
#endif
  return tr(
      "{} needs NVIDIA's toolkit, and this was compiled with clang. Use `--compiler nvcc`; if you "
      "have none, `warplab doctor --install-toolkit` installs it without root",
      "{} 需要 NVIDIA 的工具包，而这次是用 clang 编译的。请使用 `--compiler nvcc`；如果还没有 "
      "nvcc，`warplab doctor --install-toolkit` 可以安装它，无需 root 权限",
      what);
}

bool needs_relocatable_code(std::string_view diagnostics) {
  return mentions_any(diagnostics,
                      {"requires separate compilation mode", "Unresolved extern",
                       "__cudaRegisterLinkedBinary", "is treated as a static definition"});
}

bool misses_old_nvtx(std::string_view diagnostics) {
  return std::ranges::any_of(missing_headers(diagnostics), [](const std::string& header) {
    return header.starts_with("nvToolsExt");
  });
}

bool misses_toolkit_header(std::string_view diagnostics) {
  return std::ranges::any_of(missing_headers(diagnostics), is_toolkit_header);
}

Strings options_unknown_to_clang(std::string_view diagnostics) {
  return names_quoted_with(diagnostics, {"error: unknown argument"});
}

std::vector<BookCodeUse> book_code_in(std::string_view diagnostics, const Sources& sources) {
  std::vector<BookCodeUse> uses;
  for (const DroppedName& dropped : dropped_names()) {
    if (!has_word(diagnostics, dropped.name) || !is_used_as_dropped(dropped, sources)) continue;
    if (const auto where = sources.find(dropped.name)) uses.push_back({&dropped, *where});
  }
  return uses;
}

std::optional<std::string> explain_failure(std::string_view diagnostics, const Sources& sources,
                                           const CompilerFacts& compiler, const Target& target) {
  for (const BookCodeUse& use : book_code_in(diagnostics, sources)) {
    if (use.dropped->macro.empty()) {
      return placed(use.where, use.dropped->advice());
    }
  }
  if (auto message = explain_missing_name(diagnostics, sources, compiler.kind)) return message;

  std::optional<std::string> cause;
  for (const std::string& header : missing_headers(diagnostics)) {
    if (!cause) cause = explain_header(header, compiler.kind);
  }
  if (!cause) cause = explain_architecture(diagnostics, target);
  return cause ? cause : explain_feature(diagnostics, sources);
}

Strings undefined_names(std::string_view diagnostics) {
  Strings names = names_quoted_with(diagnostics, {"undefined reference to"});
  // As LLVM's linkers say it.
  for (const std::string& line : split(diagnostics, "\n")) {
    if (line.contains("undefined symbol: ")) names.emplace_back(line_after(line, "symbol: "));
    if (line.ends_with("not found: __main_argc_argv")) names.emplace_back("main");
  }
  return names;
}

}  // namespace warplab::toolchain
