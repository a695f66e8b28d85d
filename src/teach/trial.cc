#include "teach/trial.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "report/finding_json.h"
#include "report/tally.h"
#include "support/language.h"
#include "teach/harness_protocol.h"
#include "teach/plain_text.h"
#include "teach/reasons.h"
#include "teach/verdict_json.h"
#include "toolchain/installation.h"

namespace warplab::teach {
namespace {

constexpr std::size_t kMostFindings = 5;
constexpr std::size_t kMostPrintedLines = 30;

struct HarnessRecords {
  std::string test;
  std::optional<Problem> failure;
  std::vector<Comparison> comparisons;
  std::string breakage;
  bool finished = false;
};

HarnessRecords read_records(const std::string& text) {
  HarnessRecords records;
  for (const std::string& line : split(text, "\n")) {
    Strings fields = split(printable(line), "\t");
    fields.resize(3);
    if (fields[0] == protocol::kCase) records.test = fields[1];
    if (fields[0] == protocol::kCompared)
      records.comparisons.push_back({numbers_in(fields[1]), numbers_in(fields[2])});
    if (fields[0] == protocol::kFailed) records.failure = Problem{fields[1], fields[2]};
    if (fields[0] == protocol::kBroken) records.breakage = fields[1];
    if (fields[0] == protocol::kFinished) records.finished = true;
  }
  return records;
}

Problem problem_of(const report::Finding& finding, const Exercise& exercise) {
  Problem problem{.reason = std::string(report::name_of(finding.kind)),
                  .message = on_one_line(finding.message),
                  .line = exercise.line_in_submission(finding.where),
                  .advice = on_one_line(finding.advice)};
  if (const auto& culprit = finding.culprit) {
    problem.related.push_back(
        {.message = tr("in kernel {}, block {}, thread {}", "位于核函数 {}，线程块 {}，线程 {}",
                       on_one_line(culprit->kernel), report::position_text(culprit->block),
                       report::position_text(culprit->thread))});
  }
  for (const report::Related& related : finding.related) {
    problem.related.push_back(
        {exercise.line_in_submission(related.where), on_one_line(related.message)});
  }
  return problem;
}

std::vector<Problem> findings_in(const report::Json& document, const Exercise& exercise) {
  std::vector<Problem> problems;
  for (const report::Json& object : read_list(document, "findings")) {
    const std::optional<report::Finding> finding = report::read_finding(object);
    if (finding && problems.size() < kMostFindings)
      problems.push_back(problem_of(*finding, exercise));
  }
  if (report::read_text(report::read_field(document, "incomplete"), "reason") ==
      report::kLostFindings) {
    problems.push_back({reason::kForbidden,
                        tr("the program kept a finding from the judge", "程序拦截了一条检查结果")});
  }
  if (report::read_count(document, "suppressed") != 0) {
    problems.push_back(
        {reason::kForbidden,
         tr("a finding is suppressed, which exercises do not allow", "练习中不允许忽略检查结果")});
  }
  return problems;
}

// What warplab itself said went wrong, which names the line where a status cannot.
std::optional<Problem> first_error_in(const report::Json& document, const Exercise& exercise) {
  for (const report::Json& message : read_list(document, "messages")) {
    if (report::read_text(message, "severity") != "error") continue;
    return Problem{reason::kCrash, on_one_line(report::read_text(message, "message")),
                   exercise.line_in_submission(report::read_place(message).value_or(SourceLine{}))};
  }
  return std::nullopt;
}

std::optional<Problem> failure_of(const Ended& ended, const HarnessRecords& records,
                                  const report::Json& document, const Exercise& exercise,
                                  Stage stage) {
  if (ended.cap != Cap::None)
    return stopped_at(ended.cap, limits_for_running(exercise, stage), tr("the program", "程序"));
  if (records.failure && records.failure->reason != reason::kCrash) return records.failure;
  std::optional<Problem> error = first_error_in(document, exercise);
  if (error && ended.status == kUnsupportedStatus) error->reason = reason::kUnsupported;
  if (error && ended.status == kStoppedStatus) {
    error->reason = reason::kInstructionLimit;
    error->advice = tr("look for a loop that never ends, or that every thread runs in full",
                       "请检查是否有永不结束的循环，或者每个线程都完整执行了一遍的循环");
  }
  if (error) return error;
  if (records.failure) return records.failure;
  if (records.finished && document.is_object()) return std::nullopt;
  return Problem{reason::kEarlyExit,
                 tr("the program ended, with status {}, before its tests were over",
                    "测试尚未结束，程序就以状态 {} 退出了", ended.status)};
}

}  // namespace

Limits limits_for_running(const Exercise& exercise, Stage stage) {
  // The dearest instructions take about half a microsecond under `check`.
  constexpr u32 kFewestInstructionsPerSecond = 50'000;
  // A right program may wait for ever for what a kernel should have done.
  constexpr u32 kSecondsWithoutKernels = 2;
  Limits limits = exercise.limits;
  if (stage == Stage::WithoutKernels) limits.cpu_seconds = kSecondsWithoutKernels;
  // Without host code, the instruction limit must always come before the clock.
  if (exercise.is_tamper_proof())
    limits.cpu_seconds += limits.instructions / kFewestInstructionsPerSecond;
  return limits;
}

Strings harness_command(const Exercise& exercise, Stage stage, const Strings& harness,
                        const Strings& files) {
  const bool profiles = stage == Stage::Workload;
  Strings words{toolchain::own_executable(), profiles ? "profile" : "check"};
  append(words, {"--json", "-", "--jobs", "1", "--gpu", exercise.gpu, "--lang", tr("en", "zh"),
                 "--max-instructions", std::to_string(exercise.limits.instructions), "--"});
  append(words, harness);
  words.emplace_back(profiles ? protocol::kWorkloadPhase : protocol::kAllPhase);
  append(words, files);
  for (const u32 seed : exercise.seeds) words.push_back(std::to_string(seed));
  return words;
}

Result<Trial> read_trial(const Exercise& exercise, Stage stage, Ended ended) {
  HarnessRecords records = read_records(ended.records);
  if (!records.breakage.empty()) {
    return failure(tr("the harness of {} is faulty: {}", "{} 的测试程序有误：{}", exercise.name,
                      records.breakage));
  }
  const auto document = report::Json::parse(ended.output, nullptr, /*allow_exceptions=*/false);
  const bool was_cut_off = ended.output.empty() || ended.status == kKilledStatus;
  if (was_cut_off && ended.cap == Cap::None && !exercise.runs_host_code) {
    return failure(tr("the harness of {} could not run: {}", "{} 的测试程序未能运行：{}",
                      exercise.name, on_one_line(ended.errors)));
  }
  Trial trial{findings_in(document, exercise),
              failure_of(ended, records, document, exercise, stage), std::move(records.comparisons),
              abridged(ended.printed, kMostPrintedLines), std::move(ended.output)};
  // Every budget would hold.
  if (stage == Stage::Workload && !trial.failure && exercise.is_tamper_proof() &&
      read_list(document, "launches").empty()) {
    return failure(tr("the profile of {} was lost; is the temporary folder full?",
                      "{} 的性能报告丢失了；临时目录是否已满？", exercise.name));
  }
  if (trial.failure) trial.failure->test = records.test;
  return trial;
}

std::vector<double> numbers_in(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string& word : split(text, " "))
    numbers.push_back(std::strtod(word.c_str(), nullptr));
  return numbers;
}

bool agree(const std::vector<Comparison>& actual, const std::vector<Comparison>& expected) {
  return std::ranges::equal(actual, expected, [](const Comparison& got, const Comparison& wanted) {
    if (2 * got.values.size() != wanted.bounds.size()) return false;
    auto bound = wanted.bounds.begin();
    return std::ranges::all_of(got.values, [&](double value) {
      const double least = *bound++;
      const double most = *bound++;
      return std::isnan(least) ? std::isnan(value) : least <= value && value <= most;
    });
  });
}

}  // namespace warplab::teach
