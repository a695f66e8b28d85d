#include "cli/full/learn_watch.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "cli/full/keyboard.h"
#include "support/environment.h"
#include "support/language.h"
#include "teach/plain_text.h"

namespace warplab::cli {
namespace {

using teach::Exercise;
using teach::Ink;

constexpr std::chrono::milliseconds kGlance(150);
constexpr std::size_t kRowsAroundList = 7;

// Notices saves by reading the files. That works with editors that save by renaming, and on
// Windows and network drives, where no notification comes.
class SaveWatcher {
 public:
  explicit SaveWatcher(const teach::Workbook& workbook) : workbook_(workbook) {
    for (const Exercise& exercise : workbook.catalogue().exercises) take_note(exercise);
  }

  void take_note(const Exercise& exercise) {
    const std::string contents = read_file(workbook_.file_of(exercise)).value_or("");
    files_[&exercise] = {contents, contents};
  }

  // A file counts as saved once it has changed, and then stood still between two calls.
  const Exercise* saved() {
    for (auto& [exercise, file] : files_) {
      const Result<std::string> now = read_file(workbook_.file_of(*exercise));
      if (now && std::exchange(file.last_seen, *now) == *now && *now != file.noted) return exercise;
    }
    return nullptr;
  }

 private:
  struct File {
    std::string noted;
    std::string last_seen;
  };

  const teach::Workbook& workbook_;
  std::map<const Exercise*, File> files_;
};

class Watch {
 public:
  explicit Watch(const teach::Tutor& tutor) : tutor_(tutor), saves_(tutor.workbook()) {}

  Result<int> run(const Exercise* first) {
    Result<> fine = read_progress();
    if (first == nullptr) first = tutor_.current(progress_);
    if (fine) fine = open(first != nullptr ? *first : tutor_.exercises().front());
    while (fine && teach::interruption() == 0) {
      const std::optional<char> key = keyboard_.next_key(kGlance);
      if (key == 'q' || key == kEndOfInput) return 0;
      if (key) {
        fine = obey(*key);
      } else if (const Exercise* saved = saves_.saved()) {
        fine = open(*saved);
      }
    }
    if (teach::interruption() != 0) return 128 + teach::interruption();
    return std::unexpected(fine.error());
  }

 private:
  static constexpr char kEndOfInput = 4;

  Result<> read_progress() {
    Result<teach::Progress> stored = tutor_.workbook().progress().read();
    if (!stored) return std::unexpected(stored.error());
    progress_ = std::move(*stored);
    return {};
  }

  bool has_passed() const { return progress_.of(*exercise_).passed; }
  std::string inked(const std::string& text, Ink ink) const {
    return teach::inked(text, ink, tutor_.page().colour);
  }

  Result<> open(const Exercise& exercise) {
    exercise_ = &exercise;
    question_ = 0;
    saves_.take_note(exercise);
    if (has_screen_) show(tutor_.introduction(exercise) + tr("Checking...\n", "正在检查……\n"));
    const Result<teach::Attempt> attempt = tutor_.check(exercise);
    if (teach::interruption() != 0) return {};
    if (const Result<> read = read_progress(); !read) return read;
    verdict_ = attempt ? to_text(attempt->verdict, attempt->source, tutor_.page().colour)
                       : attempt.error().message + '\n';
    draw(has_passed() ? congratulations() : tutor_.hints_so_far(exercise, progress_));
    // With no one at the keyboard, there is nothing to wait for.
    return has_passed() && !keyboard_.is_terminal() ? move_on() : Result<>();
  }

  Result<> move_on() {
    const Exercise* next = tutor_.next_to_do(progress_, exercise_);
    return next != nullptr ? open(*next) : Result<>();
  }

  std::string congratulations() const {
    const std::string next =
        tutor_.next_to_do(progress_, exercise_) != nullptr
            ? tr("Experiment for as long as you like; n goes on.",
                 "可以继续随意试验，按 n 进入下一题。")
            : tr("That was the last one: every exercise is done.", "全部练习都已完成！");
    return fmt::format("{} {}\n", inked(tr("Passed!", "通过！"), Ink::Green), next);
  }

  Result<> obey(char key) {
    const char asked = std::exchange(question_, 0);
    if (asked != 0 && key != 'y') {
      draw({});
    } else if (asked == 'r') {
      return start_again();
    } else if (asked == 's' || (key == 's' && has_passed())) {
      draw(text_of(tutor_.solution(*exercise_)));
    } else if (key == 's' || key == 'r') {
      question_ = key;
      draw(key == 's' ? tr("Show the solution before you have passed? (y/n)\n",
                           "还没有通过，确定要看参考答案吗？(y/n)\n")
                      : tr("Go back to the starter? Your version will be kept. (y/n)\n",
                           "要恢复为初始代码吗？你的版本会另存一份。(y/n)\n"));
    } else if (key == 'h') {
      draw(text_of(tutor_.hint(*exercise_)));
    } else if (key == 'l') {
      show(tutor_.listing(progress_,
                          std::max(tutor_.page().height, 2 * kRowsAroundList) - kRowsAroundList) +
           tr("\nSave any exercise's file to switch to it.\n",
              "\n保存任意一个练习的文件，即可切换到该练习。\n") +
           footer());
    } else if (key == 'n') {
      return move_on();
    } else if (key == 'k') {
      return open(*exercise_);
    }
    return {};
  }

  Result<> start_again() {
    const std::string outcome = text_of(tutor_.reset(*exercise_));
    const Result<> opened = open(*exercise_);
    draw(outcome);
    return opened;
  }

  static std::string text_of(const Result<std::string>& text) {
    return text ? *text : text.error().message + '\n';
  }

  std::string footer() const {
    const std::string next = has_passed() ? tr("next", "下一题") : tr("skip", "跳过");
    std::string keys;
    for (const auto& [key, meaning] : std::initializer_list<std::pair<const char*, std::string>>{
             {"h", tr("hint", "提示")},
             {"n", next},
             {"l", tr("list", "列表")},
             {"s", tr("solution", "答案")},
             {"r", tr("reset", "重置")},
             {"k", tr("check again", "重新检查")},
             {"q", tr("quit", "退出")}}) {
      keys += fmt::format("{}{} {}", keys.empty() ? "" : "   ", inked(key, Ink::Bold), meaning);
    }
    return fmt::format("\n{}{}\n", tutor_.progress_bar(progress_), keys);
  }

  void draw(const std::string& extra) const {
    show(tutor_.introduction(*exercise_) + verdict_ + (extra.empty() ? "" : '\n' + extra) +
         footer());
  }

  void show(const std::string& screen) const {
    fmt::print("{}{}", has_screen_ ? "\033[H\033[2J" : "\n", screen);
    std::fflush(stdout);
  }

  const teach::Tutor& tutor_;
  const bool has_screen_ = isatty(STDOUT_FILENO) != 0 && environment_variable("TERM") != "dumb";
  Keyboard keyboard_;
  SaveWatcher saves_;
  teach::Progress progress_;
  const Exercise* exercise_ = nullptr;
  std::string verdict_;
  // The key that waits for a yes or no.
  char question_ = 0;
};

}  // namespace

Result<int> watch_workbook(const teach::Tutor& tutor, const Exercise* first) {
  // A newer set may have more exercises.
  if (const Result<unsigned> added = tutor.workbook().add_missing_files(); !added)
    return std::unexpected(added.error());
  return Watch(tutor).run(first);
}

}  // namespace warplab::cli
