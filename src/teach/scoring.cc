#include "teach/scoring.h"

#include <algorithm>
#include <regex>

#include "report/finding.h"
#include "source/lexer.h"
#include "support/language.h"
#include "teach/reasons.h"

namespace warplab::teach {
namespace {

Verdict blank_verdict(const Exercise& exercise) {
  return {.exercise = exercise.name,
          .extension = exercise.extension(),
          .max_points = exercise.points.total(),
          .tamper_proof = exercise.is_tamper_proof()};
}

double points_for(Standing standing, const Points& points) {
  if (standing == Standing::Passed) return points.total();
  if (standing == Standing::Safe) return points.answer + points.safety;
  return standing == Standing::Right ? points.answer : 0;
}

std::vector<Problem> problems_of(const Trial& trial) {
  std::vector<Problem> problems = trial.findings;
  if (!trial.failure) return problems;
  // A finding says why the program ended, and says it better.
  const bool just_ended =
      trial.failure->reason == reason::kCrash || trial.failure->reason == reason::kEarlyExit;
  if (just_ended && !problems.empty()) {
    problems.back().test = trial.failure->test;
  } else {
    problems.push_back(*trial.failure);
  }
  return problems;
}

// The best that a submission can come to after this trial.
Standing ceiling_after(const Trial& trial) {
  // Python compiles as it runs.
  if (trial.failure && trial.failure->reason == reason::kCompileError) return Standing::Nothing;
  if (trial.failure) return Standing::Compiles;
  return trial.findings.empty() ? Standing::Passed : Standing::Right;
}

// Each step can only lower the standing. What the submission did is gathered as a Reference.
class Examination {
 public:
  // Without `find_reference`, the submission is its own.
  Examination(const Exercise& exercise, HarnessRunner& runner, FindReference find_reference)
      : exercise_(exercise), runner_(runner), find_reference_(std::move(find_reference)) {}

  Result<Reference> run(const std::string& source, SubmissionCompiler& compiler) {
    if (source::code_only(source).find_first_not_of(" \t\n") == std::string::npos) {
      return Reference{
          refusal(exercise_, reason::kEmpty, tr("the file has no code", "文件中没有代码"))};
    }
    // `// warplab: allow race` accepts nothing here.
    static const std::regex kDirective("warplab:(?!:)");
    const auto compiled = compiler.compile(std::regex_replace(source, kDirective, "warplab "));
    if (!compiled) return std::unexpected(compiled.error());
    verdict_.compiler_output = compiled->diagnostics;
    verdict_.standing = Standing::Passed;
    if (const auto& problem = compiled->problem) lower_to(Standing::Nothing, {*problem});

    for (const auto step : {&Examination::test_in_public, &Examination::measure_workload,
                            &Examination::test_without_kernels, &Examination::test_in_secret}) {
      if (verdict_.standing < Standing::Right) break;
      if (const Result<> done = (this->*step)(); !done) return std::unexpected(done.error());
    }
    verdict_.points = points_for(verdict_.standing, exercise_.points);
    return own_;
  }

 private:
  // The problems of a lower standing come first.
  void lower_to(Standing standing, const std::vector<Problem>& problems) {
    const bool is_worse = standing < verdict_.standing && verdict_.standing != Standing::Right;
    verdict_.problems.insert(is_worse ? verdict_.problems.begin() : verdict_.problems.end(),
                             problems.begin(), problems.end());
    verdict_.standing = std::min(verdict_.standing, standing);
  }

  // Empty if the set has none.
  Result<const Reference*> reference() {
    if (!find_reference_) return &own_;
    if (found_) return &*found_;
    const Result<std::optional<Reference>> found = find_reference_();
    if (!found) return std::unexpected(found.error());
    return &found_.emplace(found->value_or(Reference{}));
  }

  Result<Trial> try_stage(Stage stage) {
    Result<Ended> ended = runner_.run(stage);
    if (!ended) return std::unexpected(ended.error());
    return read_trial(exercise_, stage, std::move(*ended));
  }

  // Host code can say anything in the harness's name, so its values are compared again here, with
  // those that the harness expected of the solution.
  Result<Trial> try_and_confirm(Stage stage) {
    Result<Trial> trial = try_stage(stage);
    if (!trial || trial->failure || !exercise_.runs_host_code) return trial;
    own_.comparisons[stage] = trial->comparisons;
    const Result<const Reference*> solution = reference();
    if (!solution) return std::unexpected(solution.error());
    if ((*solution)->comparisons.contains(stage) &&
        !agree(trial->comparisons, (*solution)->comparisons.at(stage))) {
      trial->failure = {reason::kForbidden,
                        tr("the program says that its tests passed, but its answers are not those "
                           "that they expect",
                           "程序声称测试已通过，但它给出的结果与测试期望的不符")};
    }
    return trial;
  }

  Result<> test_in_public() {
    const Result<Trial> trial = try_and_confirm(Stage::PublicTests);
    if (!trial) return std::unexpected(trial.error());
    verdict_.program_output = trial->printed;
    lower_to(ceiling_after(*trial), problems_of(*trial));
    return {};
  }

  Result<> measure_workload() {
    const bool has_budgets = !exercise_.budgets.empty() || !exercise_.near_solution.is_empty();
    if (verdict_.standing != Standing::Passed || !has_budgets) return {};
    const Result<Trial> trial = try_and_confirm(Stage::Workload);
    if (!trial) return std::unexpected(trial.error());
    // The answers are checked here too, or a kernel could save its work for when it is checked.
    if (const auto& failure = trial->failure) {
      lower_to(Standing::Compiles, {*failure});
      return {};
    }
    const auto usage = gauges::Usage::read(exercise_, trial->report);
    if (!usage) return std::unexpected(usage.error());
    own_.effort = effort_of(*usage);
    std::vector<Budget> budgets = exercise_.budgets;
    if (!exercise_.near_solution.is_empty()) {
      const Result<const Reference*> solution = reference();
      if (!solution) return std::unexpected(solution.error());
      if (const auto& effort = (*solution)->effort)
        add_budgets_near(*effort, exercise_.near_solution, budgets);
    }
    verdict_.budgets = measure(budgets, *usage);
    verdict_.profile = trial->report;
    for (const Measurement& budget : verdict_.budgets) {
      if (!budget.is_met()) lower_to(Standing::Safe, {overrun(budget)});
    }
    return {};
  }

  Result<> test_without_kernels() {
    if (!exercise_.runs_host_code) return {};
    const Result<Trial> trial = try_stage(Stage::WithoutKernels);
    if (!trial) return std::unexpected(trial.error());
    own_.needs_kernels = trial->failure.has_value();
    const Result<const Reference*> solution = reference();
    if (!solution) return std::unexpected(solution.error());
    if (own_.needs_kernels || !(*solution)->needs_kernels) return {};
    lower_to(Standing::Compiles,
             {{.reason = reason::kWrongAnswer,
               .message = tr("the answers do not come from the device: they stay the same when no "
                             "kernel runs",
                             "结果并非来自设备：即使不运行任何核函数，结果也不变"),
               .advice = tr("let a kernel compute them from the data, and not the host",
                            "请让核函数根据数据算出结果，而不是由主机计算")}});
    return {};
  }

  // It comes last, so that nothing which a student sees has run after it.
  Result<> test_in_secret() {
    if (!runner_.has_hidden_tests()) return {};
    const Result<Trial> trial = try_and_confirm(Stage::HiddenTests);
    if (!trial) return std::unexpected(trial.error());
    // Sizes, indices and values would give the tests away.
    std::vector<Problem> news;
    for (const Problem& problem : problems_of(*trial)) {
      const auto is_same = [&](const Problem& known) {
        return known.reason == problem.reason && known.line == problem.line;
      };
      if (std::ranges::any_of(verdict_.problems, is_same) || std::ranges::any_of(news, is_same))
        continue;
      const auto kind = report::finding_kind_named(problem.reason);
      news.push_back({.reason = problem.reason,
                      .message = tr("a hidden test fails", "未通过隐藏测试"),
                      .line = problem.line,
                      .advice = kind ? report::meaning_of(*kind) : "",
                      .hidden = true});
    }
    verdict_.public_standing = verdict_.standing;
    lower_to(ceiling_after(*trial), news);
    return {};
  }

  const Exercise& exercise_;
  HarnessRunner& runner_;
  FindReference find_reference_;
  std::optional<Reference> found_;
  Reference own_{blank_verdict(exercise_)};
  Verdict& verdict_ = own_.verdict;
};

}  // namespace

Result<Verdict> score(const Exercise& exercise, const std::string& source,
                      SubmissionCompiler& compiler, HarnessRunner& runner,
                      const FindReference& find_reference) {
  Result<Reference> done = Examination(exercise, runner, find_reference).run(source, compiler);
  if (!done) return std::unexpected(done.error());
  return std::move(done->verdict);
}

Result<Reference> score_solution(const Exercise& exercise, const std::string& source,
                                 SubmissionCompiler& compiler, HarnessRunner& runner) {
  return Examination(exercise, runner, nullptr).run(source, compiler);
}

Verdict refusal(const Exercise& exercise, std::string_view why, std::string message) {
  Verdict verdict = blank_verdict(exercise);
  verdict.problems.push_back({std::string(why), std::move(message)});
  return verdict;
}

}  // namespace warplab::teach
