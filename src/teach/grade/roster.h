#pragma once

#include "teach/grade/inbox.h"

// Works out whose each file is, and for which exercise, from names alone.
namespace warplab::teach {

struct Choice {
  // An index into the items. Unset if the student has no file for the exercise.
  std::optional<std::size_t> item;
  // What a teacher should look at: other files that might be meant, or that cannot be read.
  std::string doubt;
};

struct RosterEntry {
  std::string student;
  // One for each exercise that is graded.
  std::vector<Choice> choices;
};

struct Roster {
  // In order of name.
  std::vector<RosterEntry> entries;
  // Files that belong to nobody.
  Strings strays;
};

struct RosterRequest {
  Strings graded;
  // All those of the set, since a file for another exercise is not a misnamed one.
  Strings known;
  // If set, everything is this student's.
  std::string only_student;
  // For files at the top whose names tell no student.
  std::string default_student;
};

Roster make_roster(const std::vector<InboxItem>& items, const RosterRequest& request);

}  // namespace warplab::teach
