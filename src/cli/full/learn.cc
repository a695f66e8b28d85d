#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "cli/full/commands.h"
#include "cli/full/exercise_choice.h"
#include "cli/full/learn_watch.h"
#include "cli/options.h"
#include "cli/output_file.h"
#include "cli/suggestion.h"
#include "cli/terminal.h"
#include "support/environment.h"
#include "support/language.h"

namespace warplab::cli {
namespace {

using teach::Exercise;
using teach::Tutor;

struct LearnOptions {
  std::string folder = ".";
  std::string set;
  std::string file;
  std::string json;
  bool all = false;
};

teach::Page standard_output_page() {
  teach::Page page;
  if (isatty(STDOUT_FILENO) == 0) return page;
  page.colour = environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0) {
    page.width = std::min<std::size_t>(page.width, size.ws_col);
    page.height = size.ws_row;
  }
  return page;
}

void warn_learner(const std::string& warning) { Terminal().warn(warning); }

Result<int> print_text(const Result<std::string>& text) {
  if (!text) return std::unexpected(text.error());
  fmt::print("{}", *text);
  return 0;
}

std::string shell_word(const std::string& word) {
  if (is_plain_path(word)) return word;
  return shell_quoted(word.starts_with('-') ? "./" + word : word);
}

Result<int> start_workbook(const std::string& folder, const LearnOptions& options) {
  if (folder.empty())
    return failure(tr("init needs a folder: `warplab learn init DIR`",
                      "init 需要一个目录：`warplab learn init 目录`"));
  const auto workbook = teach::Workbook::create(folder, options.set, warn_learner);
  if (!workbook) return std::unexpected(workbook.error());
  if (const auto progress = workbook->progress().read(); !progress)
    return std::unexpected(progress.error());
  const Result<unsigned> added = workbook->add_missing_files();
  if (!added) return std::unexpected(added.error());
  const std::size_t kept = workbook->catalogue().exercises.size() - *added;
  return print_text(
      tr("Exercises added to {0}: {1}{2}. To begin:\n\n  cd {3}\n  warplab learn\n",
         "已在 {0} 中添加 {1} 个练习{2}。开始练习：\n\n  cd {3}\n  warplab learn\n", folder, *added,
         kept == 0
             ? ""
             : tr("; already there and left as they are: {}", "，另有 {} 个已存在，未作改动", kept),
         shell_word(folder)));
}

// `outlook` says what to do next, if anything.
Result<int> report_attempt(const teach::Attempt& attempt, const std::string& outlook,
                           const LearnOptions& options) {
  const teach::Verdict& verdict = attempt.verdict;
  const std::string text =
      to_text(verdict, attempt.source, standard_output_page().colour) +
      (verdict.passed()
           ? tr("\n{} has passed.{}\n", "\n{} 已通过。{}\n", verdict.exercise, outlook)
           : tr("\n{} has not passed yet.{}\n", "\n{} 尚未通过。{}\n", verdict.exercise, outlook));
  const Result<int> printed = print_answer(text, options.json, to_json(verdict));
  return printed && !verdict.passed() ? kFindingsStatus : printed;
}

Result<int> check_exercise(const Tutor& tutor, const Exercise& exercise,
                           const LearnOptions& options) {
  const Result<teach::Attempt> attempt = tutor.check(exercise);
  if (!attempt) return std::unexpected(attempt.error());
  const Result<teach::Progress> progress = tutor.workbook().progress().read();
  if (!progress) return std::unexpected(progress.error());
  return report_attempt(*attempt, tutor.outlook(exercise, *progress), options);
}

// Needs no workspace, and stores nothing.
Result<int> check_one_file(const std::string& name, const LearnOptions& options) {
  const auto catalogue = load_set(options.set);
  if (!catalogue) return std::unexpected(catalogue.error());
  const Result<const Exercise*> exercise =
      exercise_named(*catalogue, name.empty() ? options.file : name);
  if (!exercise) return std::unexpected(exercise.error());
  teach::catch_interruptions();
  const Result<teach::Attempt> attempt = teach::attempt(**exercise, options.file);
  if (!attempt) return std::unexpected(attempt.error());
  return report_attempt(*attempt, "", options);
}

Result<int> list_exercises(const Tutor& tutor, const LearnOptions& options) {
  const Result<teach::Progress> progress = tutor.workbook().progress().read();
  if (!progress) return std::unexpected(progress.error());
  return print_answer(
      tutor.listing(*progress, tutor.exercises().size()) + '\n' + tutor.progress_bar(*progress),
      options.json, tutor.listing_json(*progress));
}

Result<int> check_every_exercise(const Tutor& tutor, const LearnOptions& options) {
  Terminal terminal;
  bool all_passed = true;
  for (const Exercise& exercise : tutor.exercises()) {
    if (!tutor.can_do(exercise)) continue;
    terminal.show_progress(tr("checking {}", "正在检查 {}", exercise.name));
    const Result<teach::Attempt> attempt = tutor.check(exercise);
    if (!attempt) return std::unexpected(attempt.error());
    all_passed &= attempt->verdict.passed();
  }
  terminal.clear_progress();
  const auto rewound = tutor.workbook().progress().update(
      [](teach::Progress& progress) { progress.current.clear(); });
  const Result<int> listed =
      rewound ? list_exercises(tutor, options) : std::unexpected(rewound.error());
  return listed && !all_passed ? kFindingsStatus : listed;
}

Result<const Exercise*> exercise_meant(const Tutor& tutor, const std::string& action,
                                       const std::string& name) {
  if (!name.empty()) return exercise_named(tutor.workbook().catalogue(), name);
  const Result<teach::Progress> progress = tutor.workbook().progress().read();
  if (!progress) return std::unexpected(progress.error());
  // Whoever has just passed wants to compare, not to have the next one spoilt.
  const Exercise* last = tutor.workbook().catalogue().find(progress->current);
  if (action == "solution" && last != nullptr) return last;
  if (const Exercise* current = tutor.current(*progress)) return current;
  return failure(tr("every exercise is done; name the one that you mean",
                    "全部练习都已完成；请指明练习的名称"));
}

Result<int> act_in_workbook(const std::string& action, const std::string& name,
                            const LearnOptions& options) {
  auto workbook = teach::Workbook::open(options.folder, options.set, warn_learner);
  if (!workbook) return std::unexpected(workbook.error());
  teach::catch_interruptions();
  const Tutor tutor(std::move(*workbook), standard_output_page());

  if (action == "list") return list_exercises(tutor, options);
  if (options.all) return check_every_exercise(tutor, options);
  if (action == "watch" && name.empty()) return watch_workbook(tutor, nullptr);
  const Result<const Exercise*> exercise = exercise_meant(tutor, action, name);
  if (!exercise) return std::unexpected(exercise.error());
  if (action == "watch") return watch_workbook(tutor, *exercise);
  if (action == "hint") return print_text(tutor.hint(**exercise));
  if (action == "solution") return print_text(tutor.solution(**exercise));
  if (action == "reset") return print_text(tutor.reset(**exercise));
  return check_exercise(tutor, **exercise, options);
}

// Without an action, `learn` watches: where the learner left off, or the exercise that is named.
Result<Strings> with_action_first(Strings words, const LearnOptions& options) {
  Strings known{"init", "watch", "check", "list", "hint", "solution", "reset"};
  if (words.empty()) return Strings{"watch"};
  if (std::ranges::find(known, words[0]) != known.end()) return words;
  if (const auto workbook = teach::Workbook::open(options.folder, options.set, warn_learner)) {
    if (exercise_named(workbook->catalogue(), words[0])) {
      words.insert(words.begin(), "watch");
      return words;
    }
    append(known, workbook->catalogue().names());
  }
  return failure(with_suggestion(tr("unknown action '{}'; see `warplab learn --help`",
                                    "未知的操作“{}”；见 `warplab learn --help`", words[0]),
                                 words[0], known));
}

Result<> check_learn_usage(const Strings& words, const LearnOptions& options) {
  const std::string& action = words[0];
  const std::size_t most = action == "list" || options.all ? 1 : 2;
  if (words.size() > most)
    return failure(tr("unexpected '{}'; see `warplab learn --help`",
                      "多余的参数“{}”；见 `warplab learn --help`", words[most]));
  if (action == "reset" && words.size() == 1) {
    return failure(tr("reset needs the exercise's name", "reset 需要指明练习的名称"));
  }
  if ((action != "check" && (options.all || !options.file.empty())) ||
      (options.all && !options.file.empty())) {
    return failure(tr("--all and --file go with `check`, one at a time",
                      "--all 和 --file 只能用于 `check`，且不能同时使用"));
  }
  if (!options.json.empty() && action != "check" && action != "list") {
    return failure(tr("--json goes with `check` and `list`", "--json 只能用于 `check` 和 `list`"));
  }
  return {};
}

Result<int> run_learn(const Strings& typed, const LearnOptions& options) {
  const Result<Strings> words = with_action_first(typed, options);
  if (!words) return std::unexpected(words.error());
  const std::string& action = words->front();
  const std::string operand = words->size() > 1 ? (*words)[1] : "";
  if (const Result<> sound = check_learn_usage(*words, options); !sound)
    return std::unexpected(sound.error());
  if (action == "init") return start_workbook(operand, options);
  const Result<int> status = options.file.empty() ? act_in_workbook(action, operand, options)
                                                  : check_one_file(operand, options);
  return teach::interruption() != 0 ? 128 + teach::interruption() : status;
}

}  // namespace

Command learn_command() {
  const auto options = std::make_shared<LearnOptions>();
  return {
      .name = "learn",
      .operands = tr("[init|watch|check|list|hint|solution|reset] [DIR|EXERCISE]",
                     "[init|watch|check|list|hint|solution|reset] [目录|练习]"),
      .summary = tr("do exercises that are checked as you save; begin with `learn init DIR`",
                    "做练习，保存即检查；从 `learn init 目录` 开始"),
      .options = {text_option("--dir", "DIR",
                              tr("the workspace (default: the one that you are in)",
                                 "练习目录（默认为当前所在的练习目录）"),
                              options->folder),
                  set_option(options->set),
                  switch_option("--all", tr("with check, every exercise", "check 时检查全部练习"),
                                options->all),
                  text_option("--file", "FILE",
                              tr("with check, this file; no workspace is needed",
                                 "check 时改为检查这个文件，无需练习目录"),
                              options->file),
                  json_option(options->json)},
      .execute = [options](const Arguments& arguments) {
        return run_learn(arguments.words, *options);
      }};
}

}  // namespace warplab::cli
