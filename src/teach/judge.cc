#include "teach/judge.h"

#include <fmt/format.h>

#include <set>

#include "report/source_file.h"
#include "support/language.h"
#include "teach/harness_protocol.h"
#include "teach/python_bench.h"
#include "teach/reasons.h"
#include "toolchain/installation.h"
#include "toolchain/sources/respelling.h"

namespace warplab::teach {
namespace {

// Those of passes/checks.h, which a profile must not count. Most kernels get none.
bool has_marks_for_checking(const Path& compiled) {
  const std::string bytes = read_file(compiled).value_or("");
  return bytes.contains("pmevent ") || bytes.contains(" unset");
}

// One submission, in scratch folders.
class Workbench final : public SubmissionCompiler, public HarnessRunner {
 public:
  Workbench(const Exercise& exercise, const Builder& builder, std::map<Stage, Path> harnesses)
      : exercise_(exercise), builder_(builder), harnesses_(std::move(harnesses)) {}

  Result<Compiled> compile(const std::string& source) override {
    source_ = toolchain::respelt_for_clang(source);
    return build(checked_, true);
  }

  bool has_hidden_tests() const override { return harnesses_.contains(Stage::HiddenTests); }

  Result<Ended> run(Stage stage) override {
    const bool needs_own_build =
        stage == Stage::Workload && has_marks_for_checking(checked_.compiled);
    Product plain;
    Result<Compiled> ready = Compiled{};
    if (needs_own_build) ready = build(plain, false);
    if (stage == Stage::HiddenTests) ready = add_harness(checked_, stage);
    if (!ready) return std::unexpected(ready.error());
    if (const std::optional<Problem>& problem = ready->problem) {
      return Ended{.output = "{}",
                   .records = fmt::format("{}\t{}\t{}\n", protocol::kFailed, problem->reason,
                                          problem->message)};
    }

    const Product& product = needs_own_build ? plain : checked_;
    toolchain::Invocation invocation{harness_command(
        exercise_, stage, {product.program}, {exercise_.runs_host_code ? "" : product.compiled})};
    // No answer may run code that another has left in a cache, and none runs long enough to gain.
    invocation.environment["WARPLAB_JIT"] = "off";
    if (stage == Stage::WithoutKernels) invocation.environment["WARPLAB_SKIP_KERNELS"] = "1";
    return builder_.sandbox().run(
        invocation, {.folder = product.compiled.parent_path(), .readable = {product.program}},
        limits_for_running(exercise_, stage));
  }

 private:
  struct Product {
    std::optional<TemporaryFolder> scratch;
    Path compiled;
    // The harness, with the submission's host code if that runs.
    Path program;
  };

  Result<Compiled> build(Product& product, bool for_checking) const {
    Result<TemporaryFolder> scratch = TemporaryFolder::create();
    if (!scratch) return std::unexpected(scratch.error());
    const Path& folder = product.scratch.emplace(std::move(*scratch)).path();
    const Result<> written = write_file(folder / exercise_.file_name(), source_);
    if (!written) return std::unexpected(written.error());
    const Result<Compiled> built = builder_.compile(exercise_, folder, for_checking);
    if (!built || built->problem) return built;
    product.compiled = built->file;
    Result<Compiled> linked = add_harness(product, Stage::PublicTests);
    if (linked) linked->diagnostics.insert(0, built->diagnostics);
    return linked;
  }

  Result<Compiled> add_harness(Product& product, Stage stage) const {
    const Result<Path> harness = builder_.harness(exercise_, harnesses_.at(stage));
    if (!harness) return std::unexpected(harness.error());
    Result<Compiled> program = exercise_.runs_host_code
                                   ? builder_.link(exercise_, product.compiled, *harness)
                                   : Compiled{.file = *harness};
    if (program) product.program = program->file;
    return program;
  }

  const Exercise& exercise_;
  const Builder& builder_;
  std::map<Stage, Path> harnesses_;
  std::string source_;
  Product checked_;
};

template <class Work>
auto on_bench(const Exercise& exercise, const Builder& builder, std::map<Stage, Path> harnesses,
              Work work) {
  if (exercise.is_in_python()) {
    PythonBench bench(exercise, builder.sandbox());
    return work(bench);
  }
  Workbench bench(exercise, builder, std::move(harnesses));
  return work(bench);
}

std::string settings_of(const Exercise& exercise) {
  const auto& [instructions, seconds, memory, processes, output] = exercise.limits;
  const auto& [answer, safety, efficiency] = exercise.points;
  std::string text = fmt::format(
      "{} {} {} [{}] [{}] {} {} {} {} {} {} {} {}", exercise.name, exercise.runs_host_code,
      exercise.gpu, fmt::join(exercise.flags, " "), fmt::join(exercise.seeds, " "), answer, safety,
      efficiency, instructions, seconds, memory, processes, output);
  for (const Budget& budget : exercise.budgets)
    text += fmt::format(" {}={}", budget.name, budget.limit);
  return text +
         fmt::format(" {} {}", exercise.near_solution.work, exercise.near_solution.parallelism);
}

// Of warplab's own programs and libraries.
std::string engine_digest() {
  namespace fs = std::filesystem;
  std::error_code gone;
  std::string digests;
  const fs::directory_iterator listing(toolchain::library_folder(), gone);
  for (const Path& file : std::set<Path>(begin(listing), end(listing))) {
    if (is_file(file)) digests += digest({read_file(file).value_or("")});
  }
  return digests;
}

}  // namespace

Result<Judge> Judge::create(std::span<const Exercise> exercises, Tests tests, Sandbox sandbox) {
  Result<Builder> builder = Builder::create(exercises, std::move(sandbox));
  if (!builder) return std::unexpected(builder.error());
  return Judge(std::move(*builder), tests);
}

Result<> Judge::can_judge(const Exercise& exercise) const {
  if (exercise.is_in_python() && builder_.sandbox().name() != "none") {
    return failure(tr("{} is in Python, which runs only without a sandbox, as in `warplab learn`",
                      "{} 是 Python 练习，只能在没有沙箱时运行，例如 `warplab learn`",
                      exercise.name));
  }
  Result<> compiler;
  if (exercise.is_in_python()) {
    compiler = check_python_for(exercise);
  } else if (const auto found = builder_.compiler_for(exercise); !found) {
    compiler = std::unexpected(found.error());
  }
  if (compiler) return {};
  return failure(tr("{} needs {}: {}", "{} 需要 {}：{}", exercise.name, exercise.compiler,
                    compiler.error().message));
}

std::map<Stage, Path> Judge::harness_sources(const Exercise& exercise) const {
  std::map<Stage, Path> sources{{Stage::PublicTests, exercise.harness()}};
  if (tests_ == Tests::WithHidden && is_file(exercise.hidden_harness()))
    sources.emplace(Stage::HiddenTests, exercise.hidden_harness());
  return sources;
}

Result<std::string> Judge::prepare(const Exercise& exercise) const {
  if (const Result<> able = can_judge(exercise); !able) return std::unexpected(able.error());
  static const std::string kEngine = engine_digest();
  if (exercise.is_in_python()) {
    return digest({kEngine, settings_of(exercise), tr("en", "zh"),
                   read_file(exercise.solution()).value_or(""),
                   read_file(exercise.harness()).value_or("")});
  }
  Strings parts{kEngine,
                settings_of(exercise),
                (*builder_.compiler_for(exercise))->facts().title(),
                tr("en", "zh"),
                builder_.sandbox().name(),
                read_file(exercise.solution()).value_or(""),
                read_file(exercise.reference()).value_or("")};
  for (const auto& [stage, source] : harness_sources(exercise)) {
    const Result<Path> harness = builder_.harness(exercise, source);
    if (!harness) return std::unexpected(harness.error());
    parts.push_back(harness->filename());
  }
  return digest(parts);
}

Result<Reference> Judge::reference(const Exercise& exercise) const {
  if (!is_file(exercise.solution())) {
    const Result<std::string> json = read_file(exercise.reference());
    if (!json) return Reference{};
    Result<Reference> given = read_reference(*json);
    if (given) return given;
    return failure(fmt::format("{}: {}", exercise.reference().string(), given.error().message));
  }
  const Result<std::string> key = prepare(exercise);
  if (!key) return std::unexpected(key.error());
  const Result<Cache> cache = Cache::open();
  if (!cache) return std::unexpected(cache.error());
  if (const auto entry = cache->find(*key)) {
    if (Result<Reference> known = read_reference(entry->text)) return known;
  }

  const Result<std::string> bytes = read_file(exercise.solution());
  if (!bytes) return std::unexpected(bytes.error());
  Result<Reference> made =
      on_bench(exercise, builder_, harness_sources(exercise), [&](auto& bench) {
        return score_solution(exercise, report::decode_source(*bytes), bench, bench);
      });
  if (!made || !made->verdict.passed()) return made;
  const auto stored = cache->store(*key, {.text = to_json(*made)}, {});
  return stored ? made : std::unexpected(stored.error());
}

Result<Verdict> Judge::judge(const Exercise& exercise, std::string_view bytes) const {
  if (const Result<> able = can_judge(exercise); !able) return std::unexpected(able.error());
  if (bytes.size() > kMostSourceBytes) {
    return refusal(exercise, reason::kUnreadable,
                   tr("the file is larger than 1 MiB", "文件超过了 1 MiB"));
  }
  return on_bench(exercise, builder_, harness_sources(exercise), [&](auto& bench) {
    return score(exercise, report::decode_source(bytes), bench, bench,
                 [&] { return reference(exercise); });
  });
}

}  // namespace warplab::teach
