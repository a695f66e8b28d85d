#pragma once

#include <functional>
#include <map>
#include <set>

#include "storage/text.h"
#include "support/bits.h"

// How Canvas, Moodle and Blackboard name the files and folders of a class's download.
namespace warplab::teach {

struct Upload {
  std::string student;
  // What the student called it. Empty for Moodle's folders and Blackboard's receipts.
  std::string name;
  // Blackboard's date, which all files of one attempt share.
  std::string attempt;
  // Canvas's number, which grows with each file.
  u64 serial = 0;
};

// "hw" for hw.tar.gz and ".tar.gz", in any case, and for hw.tar-1.gz, as Canvas names a second one.
std::optional<std::string> stem_before(const std::string& name, std::string_view ending);

// The exercise that a file is named after, if any.
using ExerciseOf = std::function<std::string(const std::string&)>;

// Those of the `names` in one folder that are uploads.
std::map<std::string, Upload> uploads_among(const std::set<std::string>& names,
                                            const ExerciseOf& exercise_of);

}  // namespace warplab::teach
