#include "teach/grade/grader.h"

#include <algorithm>
#include <mutex>

#include "support/language.h"
#include "teach/plain_text.h"
#include "teach/process.h"
#include "teach/proof.h"
#include "teach/reasons.h"

namespace warplab::teach {
namespace {

bool awaits_verdict(const Mark& mark) { return mark.verdict.exercise.empty(); }

// One distinct file to judge, and the marks that wait for it.
struct Case {
  std::string key;
  const Exercise* exercise;
  std::vector<Mark*> marks;

  void close(const Verdict& verdict) const {
    for (Mark* mark : marks) mark->verdict = verdict;
  }
};

// A mistake in the set would fail the whole class. One that was handed out has no solution.
Result<std::string> prepare_proved(const Exercise& exercise, const Judge& judge) {
  Result<std::string> digest = judge.prepare(exercise);
  if (!digest || !is_file(exercise.solution())) return digest;
  const Proof proof = prove_solution(exercise, judge);
  if (proof.holds) return digest;
  return failure(tr("nothing was graded, as the set's own solution to {} does not pass:\n{}",
                    "未评测任何作业，因为 {} 的参考答案本身未能通过：\n{}", exercise.name,
                    without_trailing(proof.text, "\n")));
}

// Builds the harnesses that are needed. Returns a digest for each exercise that has a submission.
Result<Strings> prepare_exercises(const Gradebook& book, const Judge& judge, unsigned jobs) {
  std::vector<Result<std::string>> prepared(book.exercises.size());
  for_each_in_parallel(prepared.size(), jobs, [&](std::size_t index) {
    const auto has_file = [&](const Student& student) {
      return awaits_verdict(student.marks[index]);
    };
    if (std::ranges::any_of(book.students, has_file))
      prepared[index] = prepare_proved(book.exercises[index], judge);
  });
  Strings digests;
  for (const Result<std::string>& digest : prepared) {
    if (!digest) return std::unexpected(digest.error());
    digests.push_back(*digest);
  }
  return digests;
}

std::vector<Case> distinct_cases(Gradebook& book, const Strings& digests) {
  std::vector<Case> cases;
  std::map<std::string, std::size_t> positions;
  for (Student& student : book.students) {
    for (std::size_t index = 0; index < student.marks.size(); ++index) {
      Mark& mark = student.marks[index];
      if (!awaits_verdict(mark)) continue;
      const auto [entry, is_new] =
          positions.emplace(digest({digests[index], mark.source}), cases.size());
      if (is_new) cases.push_back({entry->first, &book.exercises[index]});
      cases[entry->second].marks.push_back(&mark);
    }
  }
  return cases;
}

}  // namespace

Result<GradingProgress> grade(Gradebook& book, const Judge& judge, const ResultsFolder& results,
                              unsigned jobs,
                              const std::function<void(const GradingProgress&)>& show) {
  const Result<Strings> digests = prepare_exercises(book, judge, jobs);
  if (!digests) return std::unexpected(digests.error());
  std::vector<Case> cases = distinct_cases(book, *digests);
  GradingProgress progress;
  progress.recalled = std::erase_if(cases, [&](const Case& open) {
    const std::optional<Verdict> known = results.recall(open.key);
    if (known) open.close(*known);
    return known.has_value();
  });
  progress.to_judge = cases.size();

  std::mutex mutex;
  Result<> stored;
  for_each_in_parallel(cases.size(), jobs, [&](std::size_t index) {
    const Case& open = cases[index];
    Result<Verdict> verdict = judge.judge(*open.exercise, open.marks.front()->source);
    if (interruption() != 0) return;
    if (!verdict)
      verdict = refusal(*open.exercise, reason::kNotJudged, on_one_line(verdict.error().message));
    open.close(*verdict);
    const Result<> kept =
        verdict->needs_review() ? Result<>() : results.remember(open.key, *verdict);
    const std::scoped_lock lock(mutex);
    if (!kept) stored = kept;
    ++progress.judged;
    show(progress);
  });
  if (interruption() != 0) return failure(tr("interrupted", "已中断"));
  if (!stored) return std::unexpected(stored.error());
  return progress;
}

}  // namespace warplab::teach
