#include "teach/learn/tutor.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/json_fields.h"
#include "report/render/table.h"
#include "report/source_file.h"
#include "support/language.h"
#include "teach/plain_text.h"
#include "teach/python_bench.h"
#include "teach/reasons.h"
#include "toolchain/compilers/compiler.h"

namespace warplab::teach {
namespace {

// As the learner would type it from where they are.
std::string typed_path(const Path& path) {
  const Path here = real_path(".");
  return on_one_line((is_within(path, here) ? path.lexically_relative(here) : path).native());
}

bool is_nvcc_installed() {
  const Result<Cache> cache = Cache::open();
  return cache && toolchain::find_compiler("nvcc", *cache);
}

// "8" for "08-shared-memory", so that a row fits 80 columns.
std::string short_lesson(const std::string& lesson) {
  const std::optional<unsigned> number = leading_number(lesson);
  return number ? std::to_string(*number) : on_one_line(lesson);
}

}  // namespace

Result<Attempt> attempt(const Exercise& exercise, const Path& file) {
  if (!is_file(file)) {
    return Attempt{refusal(exercise, reason::kMissing,
                           tr("there is no file {}", "找不到文件 {}", typed_path(file)))};
  }
  const Result<std::string> bytes = read_file(file);
  if (!bytes) return std::unexpected(bytes.error());
  const Result<Judge> judge = Judge::create({&exercise, 1}, Tests::Public);
  if (!judge) return std::unexpected(judge.error());
  Result<Verdict> verdict = judge->judge(exercise, *bytes);
  if (!verdict) return std::unexpected(verdict.error());
  return Attempt{std::move(*verdict), report::decode_source(*bytes)};
}

Tutor::Tutor(Workbook workbook, Page page) : workbook_(std::move(workbook)), page_(page) {
  std::set<std::string> seen{"clang"};
  for (const Exercise& exercise : exercises()) {
    if (!seen.insert(exercise.compiler).second) continue;
    if (exercise.is_in_python() ? !check_python_for(exercise) : !is_nvcc_installed())
      lacking_.insert(exercise.compiler);
  }
}

const Exercise* Tutor::next_to_do(const Progress& progress, const Exercise* after) const {
  const std::size_t first = after == nullptr ? 0 : after - exercises().data() + 1;
  for (std::size_t step = 0; step < exercises().size(); ++step) {
    const Exercise& exercise = exercises()[(first + step) % exercises().size()];
    if (&exercise != after && !progress.of(exercise).passed && can_do(exercise)) return &exercise;
  }
  return nullptr;
}

const Exercise* Tutor::current(const Progress& progress) const {
  const Exercise* last = workbook_.catalogue().find(progress.current);
  const bool is_open = last != nullptr && !progress.of(*last).passed && can_do(*last);
  return is_open ? last : next_to_do(progress, last);
}

Result<Attempt> Tutor::check(const Exercise& exercise) const {
  Result<Attempt> made = attempt(exercise, workbook_.file_of(exercise));
  if (!made) return made;
  const Result<Progress> stored = workbook_.progress().update([&](Progress& progress) {
    progress.current = exercise.name;
    progress.exercises[exercise.name].passed = made->verdict.passed();
  });
  return stored ? made : std::unexpected(stored.error());
}

Result<std::string> Tutor::hint(const Exercise& exercise) const {
  if (exercise.hints.empty()) return tr("{} has no hints.\n", "{} 没有提示。\n", exercise.name);
  const Result<Progress> stored = workbook_.progress().update([&](Progress& progress) {
    u32& shown = progress.exercises[exercise.name].hints;
    if (shown < exercise.hints.size()) ++shown;
  });
  if (!stored) return std::unexpected(stored.error());
  return hints_so_far(exercise, *stored);
}

Result<std::string> Tutor::solution(const Exercise& exercise) const {
  if (!is_file(exercise.solution())) {
    return failure(tr("{} comes without a solution", "{} 没有附带参考答案", exercise.name));
  }
  const Result<std::string> bytes = read_file(exercise.solution());
  if (!bytes) return bytes;
  const Result<Progress> stored = workbook_.progress().update(
      [&](Progress& progress) { progress.exercises[exercise.name].solution_seen = true; });
  if (!stored) return std::unexpected(stored.error());
  return printable(report::decode_source(*bytes));
}

Result<std::string> Tutor::reset(const Exercise& exercise) const {
  const Result<std::optional<Path>> backup = workbook_.reset(exercise);
  if (!backup) return std::unexpected(backup.error());
  const std::string done =
      tr("{} is back at its start.", "{} 已恢复为初始代码。", exercise.file_name());
  if (!*backup) return done + '\n';
  return tr("{} Your version is kept as {}.\n", "{}你的版本保存在 {}。\n", done,
            typed_path(**backup));
}

std::string Tutor::introduction(const Exercise& exercise) const {
  std::string about = fmt::format("{}/{} · {}", &exercise - exercises().data() + 1,
                                  exercises().size(), describe(exercise.sort));
  if (!exercise.lesson.empty())
    about += tr(" · lesson {}", " · 课程 {}", on_one_line(exercise.lesson));
  std::string text = fmt::format(
      "{}  {}\n\n", inked(on_one_line(exercise.title.localised()), Ink::Bold, page_.colour),
      inked(about, Ink::Faint, page_.colour));
  if (!exercise.task.localised().empty())
    text += wrapped(exercise.task.localised(), page_.width) + '\n';
  return text + tr("Edit {}\n\n", "请编辑 {}\n\n",
                   inked(typed_path(workbook_.file_of(exercise)), Ink::Cyan, page_.colour));
}

std::string Tutor::hints_so_far(const Exercise& exercise, const Progress& progress) const {
  std::string text;
  const std::size_t shown =
      std::min<std::size_t>(progress.of(exercise).hints, exercise.hints.size());
  for (std::size_t index = 0; index < shown; ++index) {
    text += inked(tr("Hint {} of {}", "提示 {}/{}", index + 1, exercise.hints.size()), Ink::Yellow,
                  page_.colour);
    text += '\n' + wrapped(exercise.hints[index].localised(), page_.width);
  }
  return text;
}

std::string Tutor::outlook(const Exercise& checked, const Progress& progress) const {
  if (!progress.of(checked).passed) {
    if (checked.hints.empty()) return {};
    return tr(" Try `warplab learn hint {}`.", "可以试试 `warplab learn hint {}`。", checked.name);
  }
  const Exercise* next = next_to_do(progress, &checked);
  if (next == nullptr) return tr(" Every exercise is done.", "全部练习都已完成！");
  return tr(" Next: {}", "下一题：{}", typed_path(workbook_.file_of(*next)));
}

std::string Tutor::progress_bar(const Progress& progress) const {
  constexpr std::size_t kCells = 40;
  std::size_t passed = 0;
  std::size_t skipped = 0;
  for (const Exercise& exercise : exercises()) {
    if (progress.of(exercise).passed) {
      ++passed;
    } else if (!can_do(exercise)) {
      ++skipped;
    }
  }
  const std::size_t possible = exercises().size() - skipped;
  const std::size_t filled = possible == 0 ? 0 : kCells * passed / possible;
  return tr("[{}{}] {} of {} done{}\n", "[{}{}] 已完成 {}/{}{}\n",
            inked(std::string(filled, '#'), Ink::Green, page_.colour),
            std::string(kCells - filled, '-'), passed, possible,
            skipped == 0 ? ""
                         : tr("; {0} more with {1}", "；装上 {1} 后还有 {0} 个", skipped,
                              fmt::to_string(fmt::join(lacking_, ", "))));
}

std::string Tutor::listing(const Progress& progress, std::size_t most) const {
  const Exercise* now = current(progress);
  const std::size_t count = std::min(most, exercises().size());
  const std::size_t middle = now == nullptr ? 0 : now - exercises().data();
  const std::size_t first =
      std::min(middle - std::min(middle, count / 2), exercises().size() - count);
  std::vector<report::Row> rows{
      {"", tr("State", "状态"), tr("Exercise", "练习"), tr("Lesson", "课程"), tr("Title", "标题")}};
  for (const Exercise& exercise : std::span(exercises()).subspan(first, count)) {
    const std::string open =
        can_do(exercise) ? tr("to do", "未完成") : tr("needs {}", "需要 {}", exercise.compiler);
    rows.push_back({&exercise == now ? ">" : "",
                    progress.of(exercise).passed ? tr("done", "已完成") : open, exercise.name,
                    short_lesson(exercise.lesson), on_one_line(exercise.title.localised())});
  }
  return report::format_table(rows);
}

std::string Tutor::listing_json(const Progress& progress) const {
  report::Json list = report::Json::array();
  for (const Exercise& exercise : exercises()) {
    list.push_back({{"name", exercise.name},
                    {"lesson", exercise.lesson},
                    {"sort", name_of(exercise.sort)},
                    {"title", exercise.title.localised()},
                    {"file", workbook_.file_of(exercise)},
                    {"passed", progress.of(exercise).passed},
                    {"available", can_do(exercise)},
                    {"tamper_proof", exercise.is_tamper_proof()}});
  }
  return report::to_line({{"schema", 1}, {"exercises", list}});
}

}  // namespace warplab::teach
