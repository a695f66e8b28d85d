#include "teach/proof.h"

#include <algorithm>

#include "support/language.h"
#include "teach/answers.h"
#include "teach/budgets.h"
#include "teach/reasons.h"

namespace warplab::teach {
namespace {

bool comes_out_as(const Verdict& verdict, const std::string& outcome) {
  // No budget comes before another.
  if (!outcome.starts_with(reason::kOverBudget)) return verdict.outcome() == outcome;
  return std::ranges::find(verdict.problems, outcome, &Problem::reason) != verdict.problems.end();
}

void note(const Answer& answer, const Result<Verdict>& verdict, Proof& proof) {
  if (!verdict) {
    proof.holds = false;
    proof.text += fmt::format("  ✗ {}: {}\n", answer.name, verdict.error().message);
  } else if (!comes_out_as(*verdict, answer.outcome)) {
    proof.holds = false;
    proof.text += tr("  ✗ {}: {}, but should be {}\n\n{}\n", "  ✗ {}：结果是 {}，但应为 {}\n\n{}\n",
                     answer.name, verdict->outcome(), answer.outcome,
                     to_text(*verdict, answer.source, false));
  } else {
    proof.text += fmt::format("  ✓ {}: {}\n", answer.name, answer.outcome);
    for (const Measurement& budget : verdict->budgets)
      proof.text += fmt::format("      {}\n", describe(budget));
  }
}

}  // namespace

Proof prove_solution(const Exercise& exercise, const Judge& judge) {
  const Result<Answer> solution = answer_in(exercise.solution(), reason::kPassed);
  const Result<Reference> found =
      solution ? judge.reference(exercise) : std::unexpected(solution.error());
  Proof proof;
  note(solution.value_or(Answer{exercise.solution().filename()}),
       found ? Result<Verdict>(found->verdict) : std::unexpected(found.error()), proof);
  return proof;
}

Proof prove(const Exercise& exercise, const Judge& judge) {
  const Result<std::vector<Answer>> answers = other_answers(exercise);
  if (!answers) return {false, fmt::format("  ✗ {}\n", answers.error().message)};
  Proof proof = prove_solution(exercise, judge);
  for (const Answer& answer : *answers) note(answer, judge.judge(exercise, answer.source), proof);
  return proof;
}

}  // namespace warplab::teach
