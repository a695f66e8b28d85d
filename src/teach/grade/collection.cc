#include "teach/grade/collection.h"

#include <algorithm>

#include "report/source_file.h"
#include "source/lexer.h"
#include "support/language.h"
#include "teach/grade/roster.h"
#include "teach/learn/progress.h"
#include "teach/reasons.h"
#include "teach/scoring.h"

namespace warplab::teach {
namespace {

using Claim = Contender::Claim;
// By index into the items.
using Contents = std::map<std::size_t, Result<std::string>>;

RosterRequest request_for(const Path& place, const std::string& only_student,
                          const Catalogue& catalogue, const std::vector<Exercise>& exercises) {
  const std::string name = real_path(place).filename();
  RosterRequest request{.known = catalogue.names(),
                        .only_student = only_student,
                        .default_student = archive_stem(name).value_or(name)};
  const bool is_workbook = is_file(place / ProgressFile::kName);
  if (is_workbook && only_student.empty()) request.only_student = request.default_student;
  for (const Exercise& exercise : exercises) request.graded.push_back(exercise.name);
  return request;
}

Result<Contents> read_contenders(const Inbox& inbox, const Roster& roster) {
  Contents contents;
  for (const RosterEntry& entry : roster.entries) {
    for (const Choice& choice : entry.choices) {
      for (const Contender& contender : choice.contenders) contents[contender.item] = "";
    }
  }
  std::size_t index = 0;
  const Result<> walked = walk_inbox(inbox, [&](const InboxItem& item, const ReadItem& read_item) {
    const auto wanted = contents.find(index++);
    if (wanted == contents.end()) return;
    wanted->second = item.kind == InboxItem::Kind::File ? read_item() : failure(item.trouble);
  });
  if (!walked) return std::unexpected(walked.error());
  return contents;
}

// The same for two files that differ only in encoding, comments and spacing.
std::string gist_of(std::string_view bytes) {
  std::string code = source::code_only(report::decode_source(bytes));
  std::erase_if(code,
                [](char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; });
  return code;
}

class FileChooser {
 public:
  FileChooser(const Exercise& exercise, const std::vector<InboxItem>& items,
              const Contents& contents)
      : exercise_(exercise),
        items_(items),
        contents_(contents),
        starter_(gist_of(read_file(exercise.starter()).value_or(""))) {}

  Mark mark_for(const Choice& choice) const {
    const std::vector<Contender>& files = choice.contenders;
    const auto may_count = [](const Contender& file) { return file.claim != Claim::None; };
    auto chosen = std::ranges::find_if(
        files, [&](const Contender& file) { return may_count(file) && holds_work(file); });
    if (chosen == files.end()) chosen = std::ranges::find_if(files, may_count);

    Mark mark{.doubt = choice.doubt, .doubt_needs_failure = !choice.doubts_a_pass};
    if (chosen == files.end()) {
      mark.verdict = refusal(exercise_, reason::kMissing,
                             tr("{} was not handed in", "没有提交 {}", exercise_.file_name()));
      if (!files.empty()) mark.doubt = misnamed_note(items_[files.front().item]);
      return mark;
    }
    mark.file = path_of(*chosen);
    if (const Result<std::string>& bytes = contents_.at(chosen->item)) {
      mark.source = *bytes;
      note_rivals(files, *chosen, mark);
    } else {
      mark.doubt = fmt::format("{}: {}", mark.file, bytes.error().message);
      mark.verdict = refusal(exercise_, reason::kUnreadable, mark.doubt);
    }
    return mark;
  }

 private:
  std::string path_of(const Contender& file) const { return items_[file.item].shown_path(); }

  // An untouched starter does not, nor an empty file.
  bool holds_work(const Contender& file) const {
    const Result<std::string>& bytes = contents_.at(file.item);
    if (!bytes) return true;
    const std::string gist = gist_of(*bytes);
    return !gist.empty() && gist != starter_;
  }

  void note_rivals(const std::vector<Contender>& files, const Contender& chosen, Mark& mark) const {
    if (&chosen != &files.front()) {
      mark.doubt = tr("{} was graded, as {} holds no work", "评测的是 {}，因为 {} 没有作答",
                      mark.file, path_of(files.front()));
      mark.doubt_needs_failure = false;
      return;
    }
    const Contender* rival = nullptr;
    for (const Contender& file : files) {
      const Result<std::string>& bytes = contents_.at(file.item);
      if ((bytes && *bytes == mark.source) || !holds_work(file)) continue;
      if (rival == nullptr || file.claim > rival->claim) rival = &file;
    }
    if (rival == nullptr || !mark.doubt_needs_failure) return;
    mark.doubt = tr("{} was graded, but {} may be meant", "评测的是 {}，但也可能是指 {}", mark.file,
                    path_of(*rival));
    mark.doubt_needs_failure = rival->claim != Claim::Strong;
  }

  const Exercise& exercise_;
  const std::vector<InboxItem>& items_;
  const Contents& contents_;
  std::string starter_;
};

}  // namespace

Result<Gradebook> collect(const Inbox& inbox, const std::string& only_student,
                          const Catalogue& catalogue, std::vector<Exercise> exercises) {
  // Names first, so that only the files that may count are ever held in memory.
  std::vector<InboxItem> items;
  const Result<> listed =
      walk_inbox(inbox, [&](const InboxItem& item, const ReadItem&) { items.push_back(item); });
  if (!listed) return std::unexpected(listed.error());
  const Roster roster =
      make_roster(items, request_for(inbox.place, only_student, catalogue, exercises));
  if (roster.entries.empty()) {
    return failure(
        tr("{} holds no submissions: expected a folder, an archive or a .cu file for each student",
           "{} 中没有作业：每名学生应有一个目录、压缩包或 .cu 文件", inbox.place.string()));
  }
  const Result<Contents> contents = read_contenders(inbox, roster);
  if (!contents) return std::unexpected(contents.error());

  Gradebook book{.exercises = std::move(exercises), .strays = roster.strays};
  for (const RosterEntry& entry : roster.entries) book.students.push_back({entry.student});
  for (std::size_t column = 0; column < book.exercises.size(); ++column) {
    const FileChooser chooser(book.exercises[column], items, *contents);
    for (std::size_t row = 0; row < roster.entries.size(); ++row)
      book.students[row].marks.push_back(chooser.mark_for(roster.entries[row].choices[column]));
  }
  return book;
}

}  // namespace warplab::teach
