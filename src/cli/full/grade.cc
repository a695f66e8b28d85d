#include <algorithm>
#include <memory>

#include "cli/full/commands.h"
#include "cli/full/exercise_choice.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "report/render/table.h"
#include "support/language.h"
#include "teach/grade/collection.h"
#include "teach/grade/grader.h"
#include "teach/grade/name_encoding.h"
#include "teach/process.h"
#include "teach/proof.h"
#include "teach/reasons.h"

namespace warplab::cli {
namespace {

using teach::Exercise;

struct GradeOptions {
  std::string set;
  Strings only;
  std::string out = "grades";
  std::string student;
  std::string name_encoding;
  bool external_sandbox = false;
  bool strict = false;
  u32 jobs = 0;
  bool prove = false;
};

Result<std::vector<Exercise>> chosen_exercises(const teach::Catalogue& catalogue,
                                               const Strings& only) {
  Strings names;
  for (const std::string& word : only) {
    const Result<const Exercise*> exercise = exercise_named(catalogue, word);
    if (!exercise) return std::unexpected(exercise.error());
    names.push_back((*exercise)->name);
  }
  std::vector<Exercise> exercises = catalogue.exercises;
  std::erase_if(exercises, [&](const Exercise& exercise) {
    return !names.empty() && std::ranges::find(names, exercise.name) == names.end();
  });
  return exercises;
}

Result<int> prove_all(const std::vector<Exercise>& exercises, unsigned jobs) {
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

Result<teach::Sandbox> sandbox_for(const GradeOptions& options, std::vector<Path> secrets,
                                   Terminal& terminal) {
  secrets.push_back(teach::Catalogue::built_in_folder());
  // It holds the hidden tests, compiled.
  if (const auto cache = Cache::open()) secrets.push_back(cache->folder());
  if (options.external_sandbox) {
    // Only what exists can be closed to other users.
    std::error_code reported_later;
    std::filesystem::create_directories(options.out, reported_later);
    Result<teach::Sandbox> sandbox = teach::Sandbox::without_namespaces(secrets);
    if (sandbox) return sandbox;
    terminal.warn(
        tr("submissions can read and write all that you can, the set and the results too: {}\n"
           "To keep them apart, use Linux 5.13 or later with Landlock, or run as root with "
           "warplab "
           "installed where every user can read it.",
           "提交的代码能读写你能读写的一切，包括练习和成绩：{}\n"
           "要隔离它们，请使用启用了 Landlock 的 Linux 5.13 或更新版本；或以 root 运行，"
           "并把 warplab 安装在所有用户都能读取的位置。",
           sandbox.error().message));
    return teach::Sandbox();
  }
  Result<teach::Sandbox> sandbox = teach::Sandbox::with_bubblewrap(secrets);
  if (sandbox) return sandbox;
  return failure(
      tr("students' code needs a sandbox, and bubblewrap cannot run here: {}\n"
         "If this machine or container is itself a sandbox that you can throw away, add --sandbox "
         "external.",
         "学生的代码必须在沙箱中运行，而 bubblewrap 在这里无法使用：{}\n"
         "如果这台机器或这个容器本身就是用完即弃的沙箱，请加上 --sandbox external。",
         sandbox.error().message));
}

template <class Predicate>
std::size_t count_marks(const teach::Gradebook& book, Predicate predicate) {
  std::size_t count = 0;
  for (const teach::Student& student : book.students)
    count += std::ranges::count_if(student.marks, predicate);
  return count;
}

std::string outcomes_table(const teach::Gradebook& book) {
  std::vector<report::Row> rows;
  for (std::size_t index = 0; index < book.exercises.size(); ++index) {
    std::map<std::string, int> counts;
    for (const teach::Student& student : book.students)
      ++counts[student.marks[index].verdict.outcome()];
    std::string outcomes = fmt::format("{} {}", std::exchange(counts[teach::reason::kPassed], 0),
                                       teach::reason::kPassed);
    for (const auto& [outcome, count] : counts) {
      if (count != 0) outcomes += fmt::format(", {} {}", count, outcome);
    }
    const Exercise& exercise = book.exercises[index];
    rows.push_back(
        {exercise.name,
         outcomes + (exercise.runs_host_code ? tr(" (not tamper-proof)", "（不防篡改）") : "")});
  }
  return report::format_table(rows, "  ");
}

void summarise(const teach::Gradebook& book, const teach::GradingProgress& progress,
               const std::string& out, const std::string& table, Terminal& terminal) {
  terminal.print(
      tr("Students: {}. Distinct files: {} judged, {} unchanged since an earlier run.\n{}Results "
         "are in {}\n",
         "学生 {} 名。不同的文件：本次评测 {} 份，{} 份与上次相同。\n{}结果已写入 {}\n",
         book.students.size(), progress.judged, progress.recalled, outcomes_table(book), out));
  if (table != "grades.csv") {
    terminal.warn(
        tr("grades.csv has been edited, so it is left as it is; this run's marks are in {}",
           "grades.csv 已被修改过，因此保持原样；本次的成绩在 {} 中", table));
  }
  if (const std::size_t doubtful = count_marks(book, &teach::Mark::needs_review)) {
    terminal.warn(tr("marks that need your review: {}; see the last column of {}",
                     "有 {} 项成绩需要人工复核，见 {} 的最后一列", doubtful, table));
  }
  if (book.strays.empty()) return;
  terminal.warn(
      tr("files that belong to no student: {}, such as {}; see ignored_files in grades.json",
         "有 {} 个文件不属于任何学生，例如 {}；见 grades.json 中的 ignored_files",
         book.strays.size(), book.strays.front()));
}

Result<int> status_of(const teach::Gradebook& book, bool strict) {
  for (const teach::Student& student : book.students) {
    for (const teach::Mark& mark : student.marks) {
      if (mark.verdict.outcome() != teach::reason::kNotJudged) continue;
      return failure(tr("not every submission could be judged: {}: {}", "部分作业未能评测：{}：{}",
                        mark.file, mark.verdict.problems.front().message));
    }
  }
  const auto has_failed = [](const teach::Mark& mark) { return !mark.verdict.passed(); };
  return strict && count_marks(book, has_failed) != 0 ? kFindingsStatus : 0;
}

Result<int> grade_class(const Path& place, const teach::Catalogue& catalogue,
                        const std::vector<Exercise>& exercises, const GradeOptions& options) {
  const Path out = real_path(options.out);
  if (is_within(real_path(place), out / "students") || real_path(place) == out) {
    return failure(tr("--out must not be the folder of submissions", "--out 不能是存放作业的目录"));
  }
  Result<teach::Gradebook> book =
      teach::collect({place, {out, catalogue.folder}, options.name_encoding}, options.student,
                     catalogue, exercises);
  if (!book) return std::unexpected(book.error());
  Terminal terminal;
  Result<teach::Sandbox> sandbox = sandbox_for(options, {place, out, catalogue.folder}, terminal);
  if (!sandbox) return std::unexpected(sandbox.error());
  book->confinement = sandbox->name();
  const auto judge = teach::Judge::create(exercises, teach::Tests::WithHidden, std::move(*sandbox));
  if (!judge) return std::unexpected(judge.error());
  const auto results = teach::ResultsFolder::open(options.out);
  if (!results) return std::unexpected(results.error());

  teach::catch_interruptions();
  const auto progress =
      teach::grade(*book, *judge, *results, options.jobs, [&](const teach::GradingProgress& now) {
        terminal.show_progress(tr("judged {} of {}", "已评测 {} / {}", now.judged, now.to_judge));
      });
  if (teach::interruption() != 0) {
    terminal.print(tr("Interrupted. The same command goes on from here.\n",
                      "已中断。再次运行同一条命令即可继续。\n"));
    return 128 + teach::interruption();
  }
  if (!progress) return std::unexpected(progress.error());
  const Result<std::string> table = results->write(*book);
  if (!table) return std::unexpected(table.error());
  summarise(*book, *progress, options.out, *table, terminal);
  return status_of(*book, options.strict);
}

Result<int> run_grade(const Strings& words, const GradeOptions& options) {
  if (words.size() != (options.prove ? 0 : 1)) {
    return failure(
        tr("give one folder or archive of submissions, or --prove; see `warplab grade --help`",
           "请给出一个存放作业的目录或压缩包，或者使用 --prove；见 `warplab grade --help`"));
  }
  const auto catalogue = load_set(options.set);
  if (!catalogue) return std::unexpected(catalogue.error());
  const auto exercises = chosen_exercises(*catalogue, options.only);
  if (!exercises) return std::unexpected(exercises.error());
  return options.prove ? prove_all(*exercises, options.jobs)
                       : grade_class(words.front(), *catalogue, *exercises, options);
}

Option encoding_option(std::string& into) {
  return {"--name-encoding", "NAME",
          tr("of file names that do not state theirs, such as Big5 (default: UTF-8, GBK or CP850)",
             "未注明编码的文件名所用的编码，如 Big5（默认在 UTF-8、GBK 和 CP850 中选择）"),
          [&into](const std::string& name) -> Result<> {
            into = name;
            if (teach::is_known_encoding(name)) return {};
            return failure(tr("no such encoding is known", "不认识这种编码"));
          }};
}

Option sandbox_option(bool& external) {
  return {"--sandbox", "bubblewrap|external",
          tr("external: this machine is itself the sandbox (default: bubblewrap)",
             "external 表示这台机器本身就是沙箱（默认 bubblewrap）"),
          [&external](const std::string& name) -> Result<> {
            external = name == "external";
            if (external || name == "bubblewrap") return {};
            return failure(tr("expected bubblewrap or external", "应为 bubblewrap 或 external"));
          }};
}

}  // namespace

Command grade_command() {
  constexpr u32 kMostAtATime = 1024;
  const auto options = std::make_shared<GradeOptions>();
  return {
      .name = "grade",
      .operands = tr("FOLDER|ARCHIVE", "目录|压缩包"),
      .summary = tr("mark a class's submissions, or prove a set of exercises",
                    "批改全班的作业，或验证一套练习"),
      .options =
          {set_option(options->set),
           list_option("--only", "NAME",
                       tr("just this exercise; may be repeated", "只处理这个练习；可以重复给出"),
                       options->only),
           text_option(
               "--out", "DIR",
               tr("where the results go (default: grades)", "存放结果的目录（默认 grades）"),
               options->out),
           text_option(
               "--student", "NAME",
               tr("everything given is this one student's", "给出的全部文件都属于这一名学生"),
               options->student),
           encoding_option(options->name_encoding), sandbox_option(options->external_sandbox),
           count_option("--jobs",
                        tr("submissions at a time (default: one for each core)",
                           "同时评测的份数（默认每个核心一份）"),
                        options->jobs, 1, kMostAtATime),
           switch_option(
               "--strict",
               tr("exit with 1 unless everything has passed", "只要有未通过的练习就以 1 退出"),
               options->strict),
           switch_option("--prove",
                         tr("show that each starter fails for its reason and each solution passes",
                            "验证每个初始代码都因预期的原因失败，且每个参考答案都能通过"),
                         options->prove)},
      .execute = [options](const Arguments& arguments) {
        return run_grade(arguments.words, *options);
      }};
}

}  // namespace warplab::cli
