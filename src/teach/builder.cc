#include "teach/builder.h"

#include <algorithm>

#include "gpu/catalogue.h"
#include "support/language.h"
#include "teach/plain_text.h"
#include "teach/reasons.h"
#include "toolchain/discovery.h"
#include "toolchain/installation.h"
#include "toolchain/workspace.h"

namespace warplab::teach {
namespace {

using toolchain::Compiler;
using toolchain::Recipe;
using toolchain::Steps;
using toolchain::Unit;

constexpr const char* kHarnessCompiler = "clang";
constexpr const char* kHarnessLibrary = "warplab_harness";
constexpr std::size_t kMostDiagnosticLines = 40;

Recipe recipe_of(const Exercise& exercise, toolchain::CompilerFlags flags, const Compiler& compiler,
                 const Path& scratch) {
  const unsigned card = (*gpu::find_gpu(exercise.gpu))->compute_capability();
  const toolchain::Target target =
      toolchain::choose_target(flags.architectures, card, compiler.facts().architectures);
  flags.libraries.emplace_back(kHarnessLibrary);
  return {std::move(flags), target, toolchain::include_folder(), toolchain::library_folder(),
          scratch};
}

Recipe submission_recipe(const Exercise& exercise, const Compiler& compiler, const Path& scratch) {
  toolchain::CompilerFlags flags = parse_flags(exercise.flags).value();
  // A learner may keep a main() for `warplab run`.
  if (exercise.runs_host_code) flags.macros.emplace_back("-Dmain=learners_main");
  return recipe_of(exercise, std::move(flags), compiler, scratch);
}

// Exercises that agree in it can share precompiled headers.
Strings recipe_key(const Exercise& exercise) {
  Strings key{exercise.compiler, exercise.gpu};
  toolchain::append(key, exercise.flags);
  return key;
}

// An exercise's limits are made for its program, and may be too tight for a compiler.
Limits limits_for_compiling(const Exercise& exercise) {
  Limits least;
  if (exercise.compiler == "nvcc") least = {.cpu_seconds = 90, .memory_mib = 2048};
  least.cpu_seconds = std::max(least.cpu_seconds, exercise.limits.cpu_seconds);
  least.memory_mib = std::max(least.memory_mib, exercise.limits.memory_mib);
  return least;
}

// Returns how the last step that ran ended, with the words of all of them in `errors`.
Result<Ended> run_steps(const Sandbox& sandbox, const Steps& steps, const View& view,
                        const Limits& limits) {
  Ended all;
  for (const toolchain::Invocation& step : steps) {
    const Result<Ended> ended = sandbox.run(step, view, limits);
    if (!ended) return ended;
    all = {.status = ended->status,
           .cap = ended->cap,
           .errors = all.errors + ended->output + ended->errors};
    if (all.status != 0 || all.cap != Cap::None) break;
  }
  return all;
}

// The folders that hold a compiler which was not installed with the system.
std::vector<Path> homes_of(const Compiler& compiler) {
  std::vector<Path> homes;
  const auto add = [&](const Path& path) {
    if (path != "/" && !is_within(toolchain::real_path(path), "/usr") &&
        std::ranges::find(homes, path) == homes.end()) {
      homes.push_back(path);
    }
  };
  for (const Path& tool : compiler.facts().tools) {
    const Path prefix = toolchain::real_path(tool).parent_path().parent_path();
    // A script in ~/bin must not bring the whole home folder into view.
    const bool is_home =
        is_within(toolchain::real_path(toolchain::environment_variable("HOME")), prefix);
    if (!is_home) add(prefix);
    if (is_home || !is_within(tool, prefix)) add(tool);
  }
  return homes;
}

// Bubblewrap hides them altogether. Without it, this at least stops the plain way in.
bool includes_own_files(const Exercise& exercise, const Unit& unit, const Path& folder) {
  return std::ranges::any_of(toolchain::included_files(unit), [&](const Path& file) {
    return is_within(toolchain::real_path(folder / file), exercise.folder);
  });
}

// From clang's "a.cu:12:5: error: ..." or nvcc's "a.cu(12): error: ...".
Problem first_error(const Exercise& exercise, const std::string& diagnostics) {
  Problem problem{std::string(reason::kCompileError),
                  tr("the file does not compile", "文件无法通过编译")};
  for (const std::string& line : toolchain::split(diagnostics, "\n")) {
    if (!line.starts_with(exercise.file_name()) || !line.contains("error: ")) continue;
    problem.line =
        toolchain::leading_number(line.substr(exercise.file_name().size() + 1)).value_or(0);
    problem.message = toolchain::line_after(line, "error: ");
    break;
  }
  return problem;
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
  Result<toolchain::Cache> cache = toolchain::Cache::open();
  if (!cache) return std::unexpected(cache.error());
  Builder builder(std::move(*cache), std::move(sandbox));
  toolchain::Supervisor supervisor;
  const auto look_for = [&](const std::string& name) {
    if (builder.compilers_.contains(name)) return;
    builder.compilers_.emplace(name, toolchain::find_compiler(name, builder.cache_, supervisor));
  };
  look_for(kHarnessCompiler);
  if (!builder.compilers_.at(kHarnessCompiler)) {
    return failure(tr("exercises need clang; `sudo apt install clang-19` installs it",
                      "练习需要 clang；可以用 `sudo apt install clang-19` 安装"));
  }
  for (const Exercise& exercise : exercises) {
    look_for(exercise.compiler);
    const Result<const Compiler*> compiler = builder.compiler_for(exercise);
    if (!compiler || builder.recipes_.contains(recipe_key(exercise))) continue;
    Recipe recipe = submission_recipe(exercise, **compiler, {});
    (*compiler)->prepare(recipe, builder.cache_, supervisor);
    builder.recipes_.emplace(recipe_key(exercise), std::move(recipe));
  }
  return builder;
}

Result<const Compiler*> Builder::compiler_for(const Exercise& exercise) const {
  const auto& compiler = compilers_.at(exercise.compiler);
  if (!compiler) return std::unexpected(compiler.error());
  return compiler->get();
}

Result<Path> Builder::harness(const Exercise& exercise, const Path& source) const {
  const Compiler& compiler = **compilers_.at(kHarnessCompiler);
  const std::string key =
      toolchain::digest({"harness 1", source, compiler.facts().title(), toolchain::library_folder(),
                         exercise.runs_host_code ? "object" : "program"});
  if (const auto entry = cache_.find(key)) return entry->file;

  toolchain::Cache::Origin origin{.tools = compiler.facts().tools};
  const auto scratch = toolchain::TemporaryFolder::create();
  if (!scratch) return std::unexpected(scratch.error());
  // Without debug information, findings do not point into the harness.
  const Recipe recipe = recipe_of(exercise, {.standard = "c++17", .host_options = {"-g0", "-fPIC"}},
                                  compiler, scratch->path());
  const Unit unit{source, toolchain::SourceKind::Cxx, scratch->path() / "harness.o"};
  Steps steps = compiler.compile(unit, recipe);
  Path product = unit.object;
  if (!exercise.runs_host_code) {
    product.replace_extension();
    const Result<Steps> linking = compiler.link({unit.object}, product, recipe);
    if (!linking) return std::unexpected(linking.error());
    std::ranges::copy(*linking, std::back_inserter(steps));
  }
  const Result<Ended> ended =
      run_steps({}, steps, {scratch->path()}, {.cpu_seconds = 120, .memory_mib = 4096});
  if (!ended) return std::unexpected(ended.error());
  if (ended->status != 0) {
    return failure(tr("the harness {} does not compile:\n{}", "测试程序 {} 无法通过编译：\n{}",
                      source.string(), abridged(ended->errors, kMostDiagnosticLines)));
  }
  origin.inputs = toolchain::included_files(unit);
  const Result<toolchain::Cache::Entry> entry = cache_.store(key, {.file = product}, origin);
  if (!entry) return std::unexpected(entry.error());
  return entry->file;
}

Result<Built> Builder::run_untrusted(const Exercise& exercise, const Steps& steps,
                                     View view) const {
  std::ranges::copy(homes_of(**compilers_.at(exercise.compiler)),
                    std::back_inserter(view.readable));
  const Limits limits = limits_for_compiling(exercise);
  const Result<Ended> ended = run_steps(sandbox_, steps, view, limits);
  if (!ended) return std::unexpected(ended.error());
  if (ended->cap != Cap::None)
    return Built{.problem = stopped_at(ended->cap, limits, tr("compiling", "编译"))};
  if (ended->status == kKilledStatus || ended->errors.contains("No space left on device")) {
    return failure(tr("the machine ran out of memory or disk space while compiling",
                      "编译时机器的内存或磁盘空间不足"));
  }

  std::string words = toolchain::replace_all(ended->errors, view.folder.native() + '/', "");
  // A compiler that crashes lists addresses and temporary files, which differ every time.
  words.resize(std::min(words.size(), words.find("PLEASE submit a bug report")));
  Built built{.diagnostics = abridged(words, kMostDiagnosticLines)};
  if (ended->status != 0) built.problem = first_error(exercise, built.diagnostics);
  return built;
}

Result<Built> Builder::compile(const Exercise& exercise, const Path& folder) const {
  const Result<const Compiler*> compiler = compiler_for(exercise);
  if (!compiler) return std::unexpected(compiler.error());
  Recipe recipe = submission_recipe(exercise, **compiler, folder);
  View view{folder, true};
  for (const auto side : {&Recipe::device_headers, &Recipe::host_headers}) {
    // The cache may have dropped them during a long sitting.
    const Path& headers = recipes_.at(recipe_key(exercise)).*side;
    if (toolchain::is_file(headers)) view.readable.push_back(recipe.*side = headers);
  }
  const Unit whole{exercise.file_name(), toolchain::SourceKind::Cuda, folder / "submission.o"};
  const Unit device_side{whole.source, whole.kind, whole.by_product(".ptx")};
  const Unit& unit = exercise.runs_host_code ? whole : device_side;
  const Steps steps = exercise.runs_host_code
                          ? (*compiler)->compile(unit, recipe)
                          : Steps{(*compiler)->compile_device_code(unit, recipe)};
  Result<Built> built = run_untrusted(exercise, steps, view);
  if (!built) return built;
  if (includes_own_files(exercise, unit, folder)) {
    return Built{.problem = Problem{
                     std::string(reason::kForbidden),
                     tr("it includes one of the exercise's own files", "它包含了练习自带的文件")}};
  }
  if (built->problem) return built;
  if (const std::string complaint = (*compiler)->review(whole, recipe); !complaint.empty()) {
    return Built{.problem = Problem{std::string(reason::kCompileError),
                                    on_one_line(toolchain::split(complaint, "\n").front())}};
  }
  if (exercise.runs_host_code) {
    const Result<Steps> joining = (*compiler)->finish(unit, recipe);
    if (!joining) return std::unexpected(joining.error());
    Result<Built> joined = run_untrusted(exercise, *joining, {folder, true});
    if (!joined || joined->problem) return joined;
  }
  built->file = unit.object;
  return built;
}

Result<Built> Builder::link(const Exercise& exercise, const Path& object,
                            const Path& harness) const {
  const Compiler& compiler = **compilers_.at(exercise.compiler);
  const Path folder = object.parent_path();
  // Compilers tell an object file by its name.
  const Path copy = folder / "harness.o";
  const Result<std::string> bytes = toolchain::read_file(harness);
  const Result<> copied =
      bytes ? toolchain::write_file(copy, *bytes) : std::unexpected(bytes.error());
  if (!copied) return std::unexpected(copied.error());

  const Path program = folder / "program";
  const Result<Steps> steps =
      compiler.link({object, copy}, program, submission_recipe(exercise, compiler, folder));
  if (!steps) return std::unexpected(steps.error());
  Result<Built> built = run_untrusted(exercise, *steps, {folder, true});
  if (!built) return built;
  const std::string_view missing =
      toolchain::line_after(built->diagnostics, "undefined reference to `");
  if (!built->problem) {
    built->file = program;
  } else if (!missing.empty()) {
    return Built{.problem = Problem{std::string(reason::kSignature),
                                    tr("the file must define `{}`, with exactly these parameters",
                                       "文件必须定义 `{}`，参数类型须完全一致",
                                       missing.substr(0, missing.rfind('\'')))}};
  }
  return built;
}

}  // namespace warplab::teach
