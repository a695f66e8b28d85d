#include "teach/builder.h"

#include <algorithm>

#include "gpu/catalogue.h"
#include "support/environment.h"
#include "support/language.h"
#include "teach/plain_text.h"
#include "teach/reasons.h"
#include "toolchain/advice/diagnosis.h"
#include "toolchain/compilers/compiler.h"

namespace warplab::teach {
namespace {

using toolchain::BuildRequest;
using toolchain::Compiler;

constexpr const char* kHarnessCompiler = "clang";
constexpr const char* kHarnessLibrary = "warplab_harness";
constexpr std::size_t kMostDiagnosticLines = 40;

BuildRequest request_for(const Exercise& exercise, Strings inputs, toolchain::CompilerFlags flags,
                         const Path& folder) {
  flags.libraries.emplace_back(kHarnessLibrary);
  return {.inputs = std::move(inputs),
          .flags = std::move(flags),
          .card = (*gpu::find_gpu(exercise.gpu))->compute_capability(),
          .folder = folder};
}

// An exercise's limits are made for its program, and may be too tight for a compiler.
Limits limits_for_compiling(const Exercise& exercise) {
  Limits least;
  if (exercise.compiler == "nvcc") least = {.cpu_seconds = 90, .memory_mib = 2048};
  least.cpu_seconds = std::max(least.cpu_seconds, exercise.limits.cpu_seconds);
  least.memory_mib = std::max(least.memory_mib, exercise.limits.memory_mib);
  return least;
}

// The folders that hold a compiler which was not installed with the system.
std::vector<Path> homes_of(const Compiler& compiler) {
  std::vector<Path> homes;
  const auto add = [&](const Path& path) {
    if (path != "/" && !is_within(real_path(path), "/usr") &&
        std::ranges::find(homes, path) == homes.end()) {
      homes.push_back(path);
    }
  };
  for (const Path& tool : compiler.facts().tools) {
    const Path prefix = real_path(tool).parent_path().parent_path();
    // A script in ~/bin must not bring the whole home folder into view.
    const bool is_home = is_within(real_path(environment_variable("HOME")), prefix);
    if (!is_home) add(prefix);
    if (is_home || !is_within(tool, prefix)) add(tool);
  }
  return homes;
}

// Bubblewrap hides them altogether. Without it, this at least stops the plain way in.
bool includes_own_files(const Exercise& exercise, const toolchain::Build& build) {
  return std::ranges::any_of(build.included, [&](const Path& file) {
    return is_within(real_path(file), exercise.folder);
  });
}

// From clang's "a.cu:12:5: error: ..." or nvcc's "a.cu(12): error: ...".
Problem first_error(const Exercise& exercise, const std::string& diagnostics) {
  Problem problem{reason::kCompileError, tr("the file does not compile", "文件无法通过编译")};
  if (toolchain::misses_toolkit_header(diagnostics)) problem.reason = reason::kUnsupported;
  for (const std::string& line : split(diagnostics, "\n")) {
    if (line.starts_with("Unresolved extern")) problem.message = on_one_line(line);
    for (const char* words : {"multiple definition of ", "duplicate symbol: "}) {
      if (!line.contains(words)) continue;
      const std::string_view name = line_after(line, words);
      problem.message = tr("the tests define {} too, so give yours another name",
                           "测试代码也定义了 {}，请给你的换一个名字",
                           trimmed(name.substr(0, name.find(';')), "`'"));
    }
    if (!line.starts_with(exercise.file_name()) || !line.contains("error: ")) continue;
    problem.line = leading_number(line.substr(exercise.file_name().size() + 1)).value_or(0);
    problem.message = line_after(line, "error: ");
    break;
  }
  return problem;
}

// The linker's option that lets `extern "C" f` serve for the harness's "f(int)". Empty unless the
// two objects' tables of names have both.
std::string alias_for_extern_c(const std::string& function, const std::string& harness,
                               const std::string& object) {
  const std::string name = function.substr(0, function.find('('));
  const std::size_t at = harness.find(fmt::format("_Z{}{}", name.size(), name));
  if (at == std::string::npos || !object.contains(name + '\0')) return {};
  return fmt::format("--defsym={}={}", harness.substr(at, harness.find('\0', at) - at), name);
}

}  // namespace

Result<toolchain::CompilerFlags> parse_flags(const Strings& words) {
  toolchain::CompilerFlags flags;
  for (std::span<const std::string> rest = words; !rest.empty();) {
    const Result<std::size_t> taken = toolchain::take_flag(rest, flags);
    if (!taken) return std::unexpected(taken.error());
    if (*taken == 0)
      return failure(tr("unknown compiler flag {}", "未知的编译选项 {}", rest.front()));
    rest = rest.subspan(*taken);
  }
  return flags;
}

Result<Builder> Builder::create(std::span<const Exercise> exercises, Sandbox sandbox) {
  Result<Cache> cache = Cache::open();
  if (!cache) return std::unexpected(cache.error());
  Builder builder(std::move(*cache), std::move(sandbox));
  const auto look_for = [&](const std::string& name) {
    if (builder.compilers_.contains(name)) return;
    builder.compilers_.emplace(name, toolchain::find_compiler(name, builder.cache_));
  };
  look_for(kHarnessCompiler);
  if (!builder.compilers_.at(kHarnessCompiler)) {
    return failure(tr("exercises need clang; `sudo apt install clang-19` installs it",
                      "练习需要 clang；可以用 `sudo apt install clang-19` 安装"));
  }
  for (const Exercise& exercise : exercises) {
    if (!exercise.is_in_python()) look_for(exercise.compiler);
  }
  return builder;
}

Result<const Compiler*> Builder::compiler_for(const Exercise& exercise) const {
  const auto& compiler = compilers_.at(exercise.compiler);
  if (!compiler) return std::unexpected(compiler.error());
  return compiler->get();
}

Result<Path> Builder::harness(const Exercise& exercise, const Path& source) const {
  const Path file = absolute_path(source);
  // Without debug information, findings do not point into the harness.
  const toolchain::CompilerFlags flags{.kind = toolchain::SourceKind::Cxx,
                                       .standard = "c++17",
                                       .host_options = {"-g0", "-fPIC"},
                                       .phase = exercise.runs_host_code ? "c" : ""};
  const Result<toolchain::Build> build =
      toolchain::build(request_for(exercise, {file}, flags, file.parent_path()),
                       **compilers_.at(kHarnessCompiler), cache_);
  if (!build) return std::unexpected(build.error());
  if (build->program) return build->program->executable;
  return failure(tr("the harness {} does not compile:\n{}", "测试程序 {} 无法通过编译：\n{}",
                    source.string(), abridged(build->diagnostics, kMostDiagnosticLines)));
}

Result<Compiled> Builder::build_untrusted(const Exercise& exercise,
                                          const BuildRequest& request) const {
  const Result<const Compiler*> compiler = compiler_for(exercise);
  if (!compiler) return std::unexpected(compiler.error());
  const Limits limits = limits_for_compiling(exercise);
  std::atomic<Cap> cap = Cap::None;
  const auto in_sandbox = [&](const toolchain::Invocation& step) -> Result<toolchain::Outcome> {
    View view{request.folder, true, homes_of(**compiler)};
    std::ranges::copy(step.readable, std::back_inserter(view.readable));
    const Result<Ended> ended = sandbox_.run(step, view, limits);
    if (!ended) return std::unexpected(ended.error());
    if (ended->cap != Cap::None) {
      cap = ended->cap;
    } else if (ended->status == kKilledStatus ||
               ended->errors.contains("No space left on device")) {
      return failure(tr("the machine ran out of memory or disk space while compiling",
                        "编译时机器的内存或磁盘空间不足"));
    }
    return toolchain::Outcome{ended->status == 0 && cap == Cap::None,
                              ended->output + ended->errors};
  };
  const Result<toolchain::Build> build = build_alone(request, **compiler, cache_, in_sandbox);
  if (!build) return std::unexpected(build.error());
  if (includes_own_files(exercise, *build)) {
    return Compiled{Problem{reason::kForbidden, tr("it includes one of the exercise's own files",
                                                   "它包含了练习自带的文件")}};
  }
  if (cap != Cap::None) return Compiled{stopped_at(cap, limits, tr("compiling", "编译"))};

  // A compiler that crashes lists addresses and temporary files, which differ every time.
  const std::string& words = build->diagnostics;
  Compiled built{.diagnostics = abridged(words.substr(0, words.find("PLEASE submit a bug report")),
                                         kMostDiagnosticLines)};
  if (build->program) {
    built.file = build->program->executable;
  } else {
    built.problem = first_error(exercise, built.diagnostics);
  }
  return built;
}

Result<Compiled> Builder::compile(const Exercise& exercise, const Path& folder,
                                  bool for_checking) const {
  BuildRequest request =
      request_for(exercise, {exercise.file_name()}, parse_flags(exercise.flags).value(), folder);
  request.flags.phase = "c";
  request.for_checking = for_checking;
  request.device_only = !exercise.runs_host_code;
  // A learner may keep a main() for `warplab run`.
  if (exercise.runs_host_code) request.flags.macros.emplace_back("-Dmain=learners_main");
  return build_untrusted(exercise, request);
}

Result<Compiled> Builder::link(const Exercise& exercise, const Path& object,
                               const Path& harness) const {
  const std::string own = read_file(object).value_or("");
  if (own.contains("7warplab7harness")) {
    return Compiled{Problem{reason::kForbidden, tr("it uses or replaces a part of the harness",
                                                   "它使用或替换了测试程序的一部分")}};
  }
  const Path folder = object.parent_path();
  // Compilers tell an object file by its name.
  const Path copy = folder / "harness.o";
  const Result<std::string> bytes = read_file(harness);
  const Result<> copied = bytes ? write_file(copy, *bytes) : std::unexpected(bytes.error());
  if (!copied) return std::unexpected(copied.error());

  BuildRequest request =
      request_for(exercise, {object, copy}, parse_flags(exercise.flags).value(), folder);
  std::string missing;
  for (;;) {
    Result<Compiled> built = build_untrusted(exercise, request);
    if (!built || !built->problem) return built;
    const Strings undefined = toolchain::undefined_names(built->diagnostics);
    if (missing.empty() && undefined.empty()) return built;
    if (undefined.empty()) break;
    missing = undefined.front();
    const std::string alias = alias_for_extern_c(missing, *bytes, own);
    Strings& options = request.flags.linker_options;
    if (alias.empty() || std::ranges::find(options, alias) != options.end()) break;
    options.push_back(alias);
  }
  return Compiled{
      Problem{reason::kSignature, tr("the file must define `{}`, with exactly these parameters",
                                     "文件必须定义 `{}`，参数类型须完全一致", missing)}};
}

}  // namespace warplab::teach
