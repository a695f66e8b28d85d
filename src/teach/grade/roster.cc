#include "teach/grade/roster.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "support/language.h"

namespace warplab::teach {
namespace {

using ItemKind = InboxItem::Kind;

// Notepad adds ".txt".
std::optional<std::string> source_stem(const std::string& name) {
  for (const std::string_view ending : {".cu", ".cu.txt"}) {
    if (toolchain::lower_case(name).ends_with(ending))
      return name.substr(0, name.size() - ending.size());
  }
  return std::nullopt;
}

bool is_source(const InboxItem& item) {
  return item.kind != ItemKind::Folder && source_stem(item.path.back());
}

// Case and separators do not count. Positions stay the same.
std::string folded(const std::string& name) {
  std::string text = toolchain::lower_case(name);
  std::ranges::replace_if(text, [](char letter) { return letter == '_' || letter == ' '; }, '-');
  return text;
}

// Where `exercise` stands in `name` as a word of its own, or npos.
std::size_t position_in(const std::string& name, const std::string& exercise) {
  const std::string text = folded(name);
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && text[at] >= 'a' && text[at] <= 'z';
  };
  std::size_t at = text.find(folded(exercise));
  while (at != std::string::npos && (is_letter(at - 1) || is_letter(at + exercise.size())))
    at = text.find(folded(exercise), at + 1);
  return at;
}

bool is_number(const std::string& text) {
  return text.find_first_not_of("0123456789") == std::string::npos;
}

// Canvas writes NAME_[LATE_]USER_UPLOAD_FILE, with another UPLOAD for each file.
std::optional<std::string> canvas_student(const std::string& name) {
  Strings parts = toolchain::split(name, "_");
  std::erase(parts, "LATE");
  if (parts.size() < 4 || !is_number(parts[1]) || !is_number(parts[2])) return std::nullopt;
  return parts[0] + '_' + parts[1];
}

class RosterMaker {
 public:
  RosterMaker(const std::vector<InboxItem>& items, const RosterRequest& request)
      : items_(items), request_(request) {
    if (!request.only_student.empty()) return;
    while (const auto wrapper = only_wrapper()) top_.push_back(*wrapper);
    from_canvas_ = looks_like_canvas();
  }

  Roster make() const {
    std::map<std::string, std::vector<std::size_t>> owned;
    if (!request_.only_student.empty()) owned[request_.only_student] = {};
    Roster roster;
    for (std::size_t index = 0; index < items_.size(); ++index) {
      if (const auto student = owner_of(items_[index])) {
        owned[*student].push_back(index);
      } else if (items_[index].kind != ItemKind::Folder) {
        roster.strays.push_back(items_[index].shown_path());
      }
    }
    for (const auto& [student, indices] : owned) {
      RosterEntry& entry = roster.entries.emplace_back(RosterEntry{student});
      for (const std::string& exercise : request_.graded)
        entry.choices.push_back(choose(indices, exercise));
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
  const std::string& exercise_in(const std::string& name) const {
    const auto [entry, is_new] = exercise_by_name_.try_emplace(name);
    std::string& longest = entry->second;
    if (!is_new) return longest;
    for (const std::string& exercise : request_.known) {
      if (exercise.size() > longest.size() && position_in(name, exercise) != std::string::npos)
        longest = exercise;
    }
    return longest;
  }

  // A folder that holds the whole class, as against a lone student's.
  std::optional<std::string> only_wrapper() const {
    std::set<std::string> folders;
    std::set<std::string> exercises;
    std::size_t sources = 0;
    bool has_inner_folders = false;
    for (const InboxItem& item : items_) {
      if (!is_below_top(item)) continue;
      if (!is_loose_file(item)) folders.insert(item.path[top_.size()]);
      if (!is_source(item)) continue;
      const std::size_t depth = item.path.size() - top_.size();
      const std::string stem = *source_stem(item.path.back());
      if (depth == 1 || (depth == 2 && without_exercise(stem).empty())) return std::nullopt;
      ++sources;
      exercises.insert(exercise_in(stem));
      has_inner_folders |= depth > 2;
    }
    // One student has one file for each exercise.
    const bool has_rivals = sources > exercises.size() || (sources > 1 && exercises.contains(""));
    const bool wraps = folders.size() == 1 && (has_rivals || (has_inner_folders && top_.empty()));
    return wraps ? std::optional(*folders.begin()) : std::nullopt;
  }

  // Other names have that shape too, such as CLASS_YEAR_STUDENT_FILE. Those would give one student
  // the same exercise twice.
  bool looks_like_canvas() const {
    std::set<std::pair<std::string, std::string>> seen;
    for (const InboxItem& item : items_) {
      const bool is_upload = is_below_top(item) && item.path.size() == top_.size() + 1 &&
                             (is_source(item) || item.kind == ItemKind::Folder);
      const auto student = is_upload ? canvas_student(item.path.back()) : std::nullopt;
      if (student && !seen.emplace(*student, exercise_in(item.path.back())).second) return false;
    }
    return true;
  }

  // "alice" from "alice_scan" or "scan-alice".
  std::string without_exercise(const std::string& stem) const {
    const std::string& exercise = exercise_in(stem);
    if (exercise.empty()) return stem;
    constexpr const char* kSeparators = "-_ ";
    const std::size_t at = position_in(stem, exercise);
    std::string before = stem.substr(0, at);
    std::string after = stem.substr(at + exercise.size());
    before.erase(before.find_last_not_of(kSeparators) + 1);
    if (before.empty()) after.erase(0, after.find_first_not_of(kSeparators));
    return before + after;
  }

  std::optional<std::string> owner_of(const InboxItem& item) const {
    if (!request_.only_student.empty()) return request_.only_student;
    if (!is_below_top(item)) return std::nullopt;
    const std::string& name = item.path[top_.size()];
    // Moodle's and Blackboard's.
    for (const char* marker : {"_assignsubmission_", "_attempt_"}) {
      if (const std::size_t at = name.find(marker); at != std::string::npos && at != 0)
        return name.substr(0, at);
    }
    if (const auto student = canvas_student(name); student && from_canvas_) return student;
    if (!is_loose_file(item)) return name;
    if (!is_source(item))
      return item.kind == ItemKind::Unreadable ? std::optional(name) : std::nullopt;
    const std::string student = without_exercise(*source_stem(name));
    return student.empty() ? request_.default_student : student;
  }

  // Higher is likelier; 0 is not for this exercise at all.
  int fitness(const InboxItem& item, const std::string& exercise) const {
    if (!is_source(item)) return 0;
    const std::string stem = *source_stem(item.path.back());
    if (folded(stem) == folded(exercise)) return 4;
    if (const std::string& named = exercise_in(stem); !named.empty())
      return named == exercise ? 3 : 0;
    const bool in_folder = item.path.size() > top_.size() + 1;
    if (const std::string named = in_folder ? exercise_in(item.path.end()[-2]) : ""; !named.empty())
      return named == exercise ? 2 : 0;
    return request_.graded.size() == 1 ? 1 : 0;
  }

  Choice choose(const std::vector<std::size_t>& indices, const std::string& exercise) const {
    std::vector<std::size_t> fitting;
    for (const std::size_t index : indices) {
      if (fitness(items_[index], exercise) != 0) fitting.push_back(index);
    }
    if (fitting.empty()) return {.doubt = doubt_about_absence(indices)};
    const auto merit = [&](std::size_t index) {
      const InboxItem& item = items_[index];
      return std::tuple(fitness(item, exercise), -std::ssize(item.path), item.path);
    };
    const std::size_t best = std::ranges::max(fitting, {}, merit);
    // A workspace's backups, and helpers beside a well-named file, are no rivals.
    std::erase_if(fitting, [&](std::size_t index) {
      const InboxItem& item = items_[index];
      const bool is_backup = item.path.size() > 1 && item.path.end()[-2] == "backups";
      return index == best || is_backup ||
             fitness(item, exercise) < std::min(fitness(items_[best], exercise), 3);
    });
    if (fitting.empty()) return {best};
    return {best, tr("{} was graded, but {} may be meant", "评测的是 {}，但也可能是指 {}",
                     items_[best].shown_path(), items_[fitting.front()].shown_path())};
  }

  bool is_misnamed(const InboxItem& item) const {
    const std::string& name = item.path.back();
    if (!is_source(item)) return name.ends_with(".cpp") || name.ends_with(".c");
    const auto fits = [&](const std::string& exercise) { return fitness(item, exercise) != 0; };
    return exercise_in(name).empty() && std::ranges::none_of(request_.graded, fits);
  }

  std::string doubt_about_absence(const std::vector<std::size_t>& indices) const {
    for (const std::size_t index : indices) {
      const InboxItem& item = items_[index];
      if (item.kind == ItemKind::Unreadable)
        return fmt::format("{}: {}", item.shown_path(), item.trouble);
    }
    for (const std::size_t index : indices) {
      if (!is_misnamed(items_[index])) continue;
      return tr("{} is not named as an exercise's file", "{} 的文件名与任何练习都不对应",
                items_[index].shown_path());
    }
    return {};
  }

  const std::vector<InboxItem>& items_;
  const RosterRequest& request_;
  // The folders around the whole class.
  Strings top_;
  bool from_canvas_ = false;
  mutable std::map<std::string, std::string> exercise_by_name_;
};

}  // namespace

Roster make_roster(const std::vector<InboxItem>& items, const RosterRequest& request) {
  return RosterMaker(items, request).make();
}

}  // namespace warplab::teach
