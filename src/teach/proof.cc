#include "teach/proof.h"

#include <algorithm>

#include "report/source_file.h"
#include "support/language.h"
#include "teach/budgets.h"
#include "teach/reasons.h"

namespace warplab::teach {
namespace {

bool comes_out_as(const Verdict& verdict, const std::string& outcome) {
  // No budget comes before another.
  if (!outcome.starts_with(reason::kOverBudget)) return verdict.outcome() == outcome;
  return std::ranges::find(verdict.problems, outcome, &Problem::reason) != verdict.problems.end();
}

void prove_file(const Exercise& exercise, const Path& file, const std::string& outcome,
                const Judge& judge, Proof& proof) {
  const std::string name = file.filename();
  const Result<std::string> bytes = toolchain::read_file(file);
  const Result<Verdict> verdict =
      bytes ? judge.judge(exercise, *bytes) : std::unexpected(bytes.error());
  if (!verdict) {
    proof.holds = false;
    proof.text += fmt::format("  ✗ {}: {}\n", name, verdict.error().message);
  } else if (!comes_out_as(*verdict, outcome)) {
    proof.holds = false;
    proof.text +=
        tr("  ✗ {}: {}, but should be {}\n\n{}\n", "  ✗ {}：结果是 {}，但应为 {}\n\n{}\n", name,
           verdict->outcome(), outcome, to_text(*verdict, report::decode_source(*bytes), false));
  } else {
    proof.text += fmt::format("  ✓ {}: {}\n", name, outcome);
    for (const Measurement& budget : verdict->budgets)
      proof.text += fmt::format("      {}\n", describe(budget));
  }
}

}  // namespace

Proof prove(const Exercise& exercise, const Judge& judge) {
  Proof proof;
  prove_file(exercise, exercise.solution(), std::string(reason::kPassed), judge, proof);
  prove_file(exercise, exercise.starter(), exercise.starter_fails, judge, proof);
  for (const auto& [file, outcome] : exercise.answers)
    prove_file(exercise, exercise.folder / file, outcome, judge, proof);
  return proof;
}

}  // namespace warplab::teach
