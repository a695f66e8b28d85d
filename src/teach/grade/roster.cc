#include "teach/grade/roster.h"

#include <algorithm>
#include <cctype>
#include <regex>
#include <tuple>
#include <utility>

#include "support/language.h"
#include "teach/grade/exports.h"

namespace warplab::teach {
namespace {

using ItemKind = InboxItem::Kind;

constexpr const char* kWordSeparators = "-_ .";

// Notepad adds ".txt".
std::optional<std::string> source_stem(const std::string& name) {
  for (const std::string_view ending : {".cu", ".cu.txt"}) {
    if (auto stem = stem_before(name, ending)) return stem;
  }
  return std::nullopt;
}

bool is_source(const InboxItem& item) {
  return item.kind != ItemKind::Folder && source_stem(item.path.back());
}

// An exercise's name within a file's.
struct Mention {
  std::string exercise;
  std::string before;
  std::string after;
};

// Case and separators do not count, but it must begin and end with a word, as in aliceVectorAdd2.
std::optional<Mention> mention_of(const std::string& exercise, const std::string& name) {
  const auto is_within_word = [&](std::size_t at) {
    if (at == 0 || at == name.size()) return false;
    const auto last = static_cast<u8>(name[at - 1]);
    const auto next = static_cast<u8>(name[at]);
    if (std::isdigit(last) != 0) return std::isdigit(next) != 0;
    return std::isalpha(last) != 0 && std::isalpha(next) != 0 &&
           (std::isupper(last) != 0 || std::islower(next) != 0);
  };
  const std::string text = lower_case(name);
  const Strings words = split(lower_case(exercise), kWordSeparators);
  if (words.empty()) return std::nullopt;
  for (std::size_t start = 0; (start = text.find(words.front(), start)) != std::string::npos;
       ++start) {
    std::size_t end = start;
    const bool matches = std::ranges::all_of(words, [&](const std::string& word) {
      end = std::min(text.find_first_not_of(kWordSeparators, end), text.size());
      return text.compare(std::exchange(end, end + word.size()), word.size(), word) == 0;
    });
    if (matches && !is_within_word(start) && !is_within_word(end))
      return Mention{exercise, name.substr(0, start), name.substr(end)};
  }
  return std::nullopt;
}

// "alice" from "alice_scan", "scan-alice" or "alice_scan (1)".
std::string student_in(const Mention& mention) {
  static const std::regex kCopyNumber(R"( ?\(\d\)$)");
  std::string name(without_trailing(mention.before, "-_ "));
  name += without_leading(mention.after, name.empty() ? "-_ " : "");
  return std::regex_replace(name, kCopyNumber, "");
}

// One of a student's items.
struct Belonging {
  std::size_t index;
  // As the student named it, without what a course's system put in front.
  Strings path;
  Upload upload;
};

enum class Fit : u8 { OtherExercise, Unnamed, ByFolder, ByPartOfName, ByName };

class RosterMaker {
 public:
  RosterMaker(const std::vector<InboxItem>& items, const RosterRequest& request)
      : items_(items), request_(request) {
    if (!request.only_student.empty()) return;
    for (;;) {
      std::set<std::string> names;
      for (const InboxItem& item : items_) {
        if (is_below_top(item)) names.insert(item.path[top_.size()]);
      }
      uploads_ = uploads_in(names);
      const auto wrapper = only_wrapper();
      if (!wrapper) break;
      top_.push_back(*wrapper);
    }
  }

  Roster make() const {
    std::map<std::string, std::vector<Belonging>> owned;
    if (!request_.only_student.empty()) owned[request_.only_student] = {};
    Roster roster;
    for (std::size_t index = 0; index < items_.size(); ++index) {
      if (const std::optional<Belonging> belonging = place(index)) {
        owned[belonging->upload.student].push_back(*belonging);
      } else if (items_[index].kind != ItemKind::Folder) {
        roster.strays.push_back(items_[index].shown_path());
      }
    }
    for (const auto& [student, belongings] : owned) {
      RosterEntry& entry = roster.entries.emplace_back(RosterEntry{student});
      for (const std::string& exercise : request_.graded)
        entry.choices.push_back(choice_among(belongings, exercise));
    }
    return roster;
  }

 private:
  bool is_below_top(const InboxItem& item) const {
    return item.path.size() > top_.size() &&
           std::equal(top_.begin(), top_.end(), item.path.begin());
  }
  bool is_loose_file(const InboxItem& item) const {
    return item.kind != ItemKind::Folder && item.path.size() == top_.size() + 1;
  }

  // The longest name wins, so that "scan-blocks.cu" is not taken for "scan".
  const Mention& mention_in(const std::string& name) const {
    const auto [entry, is_new] = mentions_.try_emplace(name, Mention{.after = name});
    Mention& longest = entry->second;
    if (!is_new) return longest;
    for (const std::string& exercise : request_.known) {
      if (exercise.size() > longest.exercise.size())
        longest = mention_of(exercise, name).value_or(longest);
    }
    return longest;
  }

  std::map<std::string, Upload> uploads_in(const std::set<std::string>& names) const {
    return uploads_among(names, [&](const std::string& name) { return mention_in(name).exercise; });
  }

  // A folder that holds the whole class, as against a lone student's.
  std::optional<std::string> only_wrapper() const {
    std::set<std::string> folders;
    std::set<std::string> inner_names;
    std::set<std::string> exercises;
    std::size_t sources = 0;
    bool has_inner_folders = false;
    bool has_plain_answer = false;
    for (const InboxItem& item : items_) {
      if (!is_below_top(item)) continue;
      const std::size_t depth = item.path.size() - top_.size();
      if (!is_loose_file(item)) folders.insert(item.path[top_.size()]);
      if (depth > 1) inner_names.insert(item.path[top_.size() + 1]);
      if (!is_source(item)) continue;
      if (depth == 1) return std::nullopt;
      const Mention& mention = mention_in(*source_stem(item.path.back()));
      has_plain_answer |= depth == 2 && student_in(mention).empty();
      has_inner_folders |= depth > 2;
      exercises.insert(mention.exercise);
      ++sources;
    }
    if (folders.size() != 1 || has_plain_answer) return std::nullopt;
    if (!uploads_in(inner_names).empty()) return *folders.begin();
    if (uploads_.contains(*folders.begin())) return std::nullopt;
    // One student has one file for each exercise.
    const bool has_rivals = sources > exercises.size() || (sources > 1 && exercises.contains(""));
    const bool wraps = has_rivals || (has_inner_folders && top_.empty());
    return wraps ? std::optional(*folders.begin()) : std::nullopt;
  }

  std::optional<Belonging> place(std::size_t index) const {
    const InboxItem& item = items_[index];
    if (!is_below_top(item)) return std::nullopt;
    Belonging belonging{index, Strings(item.path.begin() + std::ssize(top_), item.path.end())};
    std::string& name = belonging.path.front();
    std::string& student = belonging.upload.student;
    if (!request_.only_student.empty()) {
      student = request_.only_student;
    } else if (const auto upload = uploads_.find(name); upload != uploads_.end()) {
      belonging.upload = upload->second;
      name = upload->second.name;
    } else if (is_loose_file(item) && is_source(item)) {
      student = student_in(mention_in(*source_stem(name)));
      if (student.empty()) student = request_.default_student;
    } else if (!is_loose_file(item) || item.kind == ItemKind::Unreadable) {
      student = name;
    } else {
      return std::nullopt;
    }
    return belonging;
  }

  Fit fit_of(const Belonging& file, const std::string& exercise) const {
    const std::string& name = file.path.back();
    const Mention& own = mention_in(source_stem(name).value_or(name));
    if (own.exercise == exercise)
      return own.before.empty() && own.after.empty() ? Fit::ByName : Fit::ByPartOfName;
    if (!own.exercise.empty()) {
      const bool names_both = mention_of(exercise, own.before) || mention_of(exercise, own.after);
      return names_both ? Fit::ByPartOfName : Fit::OtherExercise;
    }
    const std::string folder = file.path.size() > 1 ? mention_in(file.path.end()[-2]).exercise : "";
    if (folder.empty()) return Fit::Unnamed;
    return folder == exercise ? Fit::ByFolder : Fit::OtherExercise;
  }

  std::vector<Contender> contenders(std::vector<Belonging> files,
                                    const std::string& exercise) const {
    constexpr std::size_t kMostContenders = 8;
    const auto fit = [&](const Belonging& file) { return fit_of(file, exercise); };
    std::erase_if(files, [&](const Belonging& file) {
      return !is_source(items_[file.index]) || fit(file) == Fit::OtherExercise;
    });
    const auto may_count = [&](const Belonging& file) {
      const bool is_backup = file.path.size() > 1 && file.path.end()[-2] == "backups";
      return !is_backup && (fit(file) != Fit::Unnamed || request_.graded.size() == 1);
    };
    const auto naming = [&](const Belonging& file) {
      return std::min(fit(file), Fit::ByPartOfName);
    };
    std::ranges::sort(files, std::greater(), [&](const Belonging& file) {
      return std::tuple(may_count(file), file.upload.attempt, naming(file), file.upload.serial,
                        fit(file), -std::ssize(file.path), file.path, file.index);
    });
    std::vector<Contender> ranked;
    for (const Belonging& file : files) {
      using enum Contender::Claim;
      const Belonging& best = files.front();
      const bool rivals = naming(file) >= naming(best) || file.upload.serial > best.upload.serial;
      const Contender::Claim claim = rivals ? Strong : Weak;
      ranked.push_back({file.index, may_count(file) ? claim : None});
      if (ranked.size() == kMostContenders) break;
    }
    return ranked;
  }

  Choice choice_among(const std::vector<Belonging>& files, const std::string& exercise) const {
    Choice choice{contenders(files, exercise), doubt(files, exercise)};
    if (choice.contenders.empty()) return choice;
    const Upload& chosen =
        std::ranges::find(files, choice.contenders.front().item, &Belonging::index)->upload;
    for (const Belonging& file : files) {
      const bool is_later = std::tie(file.upload.attempt, file.upload.serial) >
                            std::tie(chosen.attempt, chosen.serial);
      if (!is_later || !may_hold_answer(file, exercise) ||
          fit_of(file, exercise) < Fit::ByPartOfName)
        continue;
      choice.doubt = misnamed_note(items_[file.index]);
      choice.doubts_a_pass = true;
    }
    return choice;
  }

  // Though it is no .cu file.
  bool may_hold_answer(const Belonging& file, const std::string& exercise) const {
    const std::string ending = Path(lower_case(file.path.back())).extension();
    return !is_source(items_[file.index]) &&
           (ending == ".cpp" || ending == ".cc" || ending == ".c" ||
            (ending == ".txt" && fit_of(file, exercise) >= Fit::ByPartOfName));
  }

  std::string doubt(const std::vector<Belonging>& files, const std::string& exercise) const {
    const bool has_source = std::ranges::any_of(
        files, [&](const Belonging& file) { return is_source(items_[file.index]); });
    std::string misnamed;
    for (const Belonging& file : files) {
      const InboxItem& item = items_[file.index];
      const std::string& name = file.path.back();
      if (item.kind == ItemKind::Folder || is_source(item)) continue;
      const Fit fit = fit_of(file, exercise);
      if (fit == Fit::OtherExercise) continue;
      if (item.kind == ItemKind::Unreadable)
        return fmt::format("{}: {}", item.shown_path(), item.trouble);
      const std::string ending = Path(lower_case(name)).extension();
      if (has_source && (ending == ".cuh" || ending == ".h" || ending == ".hpp")) {
        return tr("{} was left out, as an answer is one file",
                  "{} 未参与评测，因为答案只能是一个文件", item.shown_path());
      }
      const bool is_code = may_hold_answer(file, exercise);
      if (!name.empty() && (is_code || !has_source) && (misnamed.empty() || fit != Fit::Unnamed))
        misnamed = misnamed_note(item);
    }
    return misnamed;
  }

  const std::vector<InboxItem>& items_;
  const RosterRequest& request_;
  // The folders around the whole class.
  Strings top_;
  // By their names in the innermost of those.
  std::map<std::string, Upload> uploads_;
  mutable std::map<std::string, Mention> mentions_;
};

}  // namespace

Roster make_roster(const std::vector<InboxItem>& items, const RosterRequest& request) {
  return RosterMaker(items, request).make();
}

std::string misnamed_note(const InboxItem& item) {
  return tr("{} is not named as an exercise's file", "{} 的文件名与任何练习都不对应",
            item.shown_path());
}

}  // namespace warplab::teach
