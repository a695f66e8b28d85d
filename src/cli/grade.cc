#include <algorithm>
#include <memory>

#include "cli/exercise_choice.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "support/language.h"
#include "teach/parallel.h"
#include "teach/proof.h"

namespace warplab::cli {
namespace {

using teach::Exercise;

struct GradeOptions {
  std::string set;
  Strings only;
  u32 jobs = 0;
  bool prove = false;
};

Result<std::vector<Exercise>> chosen_exercises(const GradeOptions& options) {
  const auto catalogue = load_set(options.set);
  if (!catalogue) return std::unexpected(catalogue.error());
  Strings names;
  for (const std::string& word : options.only) {
    const Result<const Exercise*> exercise = exercise_named(*catalogue, word);
    if (!exercise) return std::unexpected(exercise.error());
    names.push_back((*exercise)->name);
  }
  std::vector<Exercise> exercises = catalogue->exercises;
  std::erase_if(exercises, [&](const Exercise& exercise) {
    return !names.empty() && std::ranges::find(names, exercise.name) == names.end();
  });
  return exercises;
}

Result<int> prove_all(std::vector<Exercise> exercises, unsigned jobs) {
  const auto judge = teach::Judge::create(exercises, teach::Tests::WithHidden);
  if (!judge) return std::unexpected(judge.error());
  teach::catch_interruptions();
  std::vector<teach::Proof> proofs(exercises.size());
  std::vector<Result<>> able;
  for (const Exercise& exercise : exercises) able.push_back(judge->can_judge(exercise));
  teach::for_each_in_parallel(exercises.size(), jobs, [&](std::size_t index) {
    if (able[index]) proofs[index] = teach::prove(exercises[index], *judge);
  });
  if (teach::interruption() != 0) return 128 + teach::interruption();

  for (std::size_t index = 0; index < exercises.size(); ++index) {
    fmt::print("{}\n{}", exercises[index].name,
               able[index] ? proofs[index].text
                           : tr("  skipped: {}\n", "  已跳过：{}\n", able[index].error().message));
  }
  const auto failed = std::ranges::count(proofs, false, &teach::Proof::holds);
  const auto skipped = std::ranges::count(able, false, &Result<>::has_value);
  fmt::print("{}", tr("\n{} proved, {} failed, {} skipped\n",
                      "\n{} 个验证通过，{} 个未通过，{} 个已跳过\n",
                      std::ssize(exercises) - failed - skipped, failed, skipped));
  return failed == 0 ? 0 : kFindingsStatus;
}

}  // namespace

Command grade_command() {
  const auto options = std::make_shared<GradeOptions>();
  return {.name = "grade",
          .summary = tr("prove a set of exercises", "验证一套练习"),
          .options = {set_option(options->set),
                      {"--only", "NAME",
                       tr("just this exercise; may be repeated", "只处理这个练习；可以重复给出"),
                       [options](const std::string& name) -> Result<> {
                         options->only.push_back(name);
                         return {};
                       }},
                      count_option("--jobs",
                                   tr("submissions at a time (default: one for each core)",
                                      "同时评测的份数（默认每个核心一份）"),
                                   options->jobs, 1, 1024),
                      switch_option(
                          "--prove",
                          tr("show that each starter fails for its reason and each solution passes",
                             "验证每个初始代码都因预期的原因失败，且每个参考答案都能通过"),
                          options->prove)},
          .execute = [options](const Arguments&) -> Result<int> {
            const auto exercises = chosen_exercises(*options);
            if (!exercises) return std::unexpected(exercises.error());
            return prove_all(*exercises, options->jobs);
          }};
}

}  // namespace warplab::cli
