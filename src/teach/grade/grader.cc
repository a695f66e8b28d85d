#include "teach/grade/grader.h"

#include <algorithm>
#include <mutex>

#include "support/language.h"
#include "teach/grade/roster.h"
#include "teach/learn/progress.h"
#include "teach/parallel.h"
#include "teach/plain_text.h"
#include "teach/reasons.h"

namespace warplab::teach {
namespace {

RosterRequest request_for(const Submissions& submissions, const Catalogue& catalogue,
                          const std::vector<Exercise>& exercises) {
  const std::string name = toolchain::real_path(submissions.place).filename();
  RosterRequest request{.known = catalogue.names(),
                        .only_student = submissions.only_student,
                        .default_student = archive_stem(name).value_or(name)};
  const bool is_workbook = toolchain::is_file(submissions.place / ProgressFile::kName);
  if (is_workbook && request.only_student.empty()) request.only_student = request.default_student;
  for (const Exercise& exercise : exercises) request.graded.push_back(exercise.name);
  return request;
}

void set_unreadable(Mark& mark, const Exercise& exercise, const std::string& trouble) {
  mark.doubt = fmt::format("{}: {}", mark.file, trouble);
  mark.verdict = refusal(exercise, reason::kUnreadable, mark.doubt);
}

// By the path of the file that each waits for.
using OpenMarks = std::map<Strings, std::pair<Mark*, const Exercise*>>;

// Gives each student a mark for each exercise, which says that nothing was handed in.
OpenMarks enrol(const Roster& roster, const std::vector<InboxItem>& items, Gradebook& book) {
  OpenMarks open;
  book.students.resize(roster.entries.size());
  for (std::size_t row = 0; row < roster.entries.size(); ++row) {
    const RosterEntry& entry = roster.entries[row];
    book.students[row] = {entry.student, std::vector<Mark>(entry.choices.size())};
    for (std::size_t column = 0; column < entry.choices.size(); ++column) {
      const Exercise& exercise = book.exercises[column];
      const Choice& choice = entry.choices[column];
      Mark& mark = book.students[row].marks[column];
      mark = {.verdict = refusal(exercise, reason::kMissing,
                                 tr("{} was not handed in", "没有提交 {}", exercise.file_name())),
              .doubt = choice.doubt};
      if (choice.item) open[items[*choice.item].path] = {&mark, &exercise};
    }
  }
  return open;
}

Result<> read_submissions(const Submissions& submissions, const OpenMarks& open) {
  const auto take = [&](const InboxItem& item, const ReadItem& read_item) {
    const auto found = open.find(item.path);
    if (found == open.end() || item.kind == InboxItem::Kind::Folder) return;
    const auto [mark, exercise] = found->second;
    mark->file = item.shown_path();
    Result<std::string> bytes =
        item.kind == InboxItem::Kind::File ? read_item() : failure(item.trouble);
    if (!bytes) return set_unreadable(*mark, *exercise, bytes.error().message);
    mark->source = std::move(*bytes);
    mark->verdict = {};
  };
  return walk_inbox(submissions.place, submissions.ignored, take);
}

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

// Builds the harnesses that are needed. Returns a digest for each exercise that has a submission.
Result<Strings> prepare_exercises(const Gradebook& book, const Judge& judge, unsigned jobs) {
  std::vector<Result<std::string>> prepared(book.exercises.size());
  for_each_in_parallel(prepared.size(), jobs, [&](std::size_t index) {
    const auto has_file = [&](const Student& student) {
      return awaits_verdict(student.marks[index]);
    };
    if (std::ranges::any_of(book.students, has_file))
      prepared[index] = judge.prepare(book.exercises[index]);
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
          positions.emplace(toolchain::digest({digests[index], mark.source}), cases.size());
      if (is_new) cases.push_back({entry->first, &book.exercises[index]});
      cases[entry->second].marks.push_back(&mark);
    }
  }
  return cases;
}

}  // namespace

Result<Gradebook> collect(const Submissions& submissions, const Catalogue& catalogue,
                          std::vector<Exercise> exercises) {
  // Names first, so that only the files that count are ever held in memory.
  std::vector<InboxItem> items;
  const Result<> listed =
      walk_inbox(submissions.place, submissions.ignored,
                 [&](const InboxItem& item, const ReadItem&) { items.push_back(item); });
  if (!listed) return std::unexpected(listed.error());
  const Roster roster = make_roster(items, request_for(submissions, catalogue, exercises));
  if (roster.entries.empty()) {
    return failure(
        tr("{} holds no submissions: expected a folder, an archive or a .cu file for each student",
           "{} 中没有作业：每名学生应有一个目录、压缩包或 .cu 文件", submissions.place.string()));
  }

  Gradebook book{.exercises = std::move(exercises), .strays = roster.strays};
  const Result<> read = read_submissions(submissions, enrol(roster, items, book));
  if (!read) return std::unexpected(read.error());
  return book;
}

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
