#pragma once

#include "teach/grade/inbox.h"

// Works out whose each file is, and for which exercise, from names alone.
namespace warplab::teach {

// A file that may be a student's answer to an exercise.
struct Contender {
  enum class Claim : u8 {
    // It is never graded: a backup, or one of no exercise's name where several are graded.
    None,
    // Its name suggests a helper or a draft beside a better one.
    Weak,
    Strong
  };

  // An index into the items.
  std::size_t item = 0;
  Claim claim = Claim::Strong;
};

struct Choice {
  // The likeliest comes first.
  std::vector<Contender> contenders;
  // What a teacher should look at if no file passes: one that is misnamed or cannot be read.
  std::string doubt;
  // That file came after the likeliest, so it matters even if one passes.
  bool doubts_a_pass = false;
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

// For a file that was not graded for want of a name.
std::string misnamed_note(const InboxItem& item);

}  // namespace warplab::teach
