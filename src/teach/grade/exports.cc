#include "teach/grade/exports.h"

#include <regex>

namespace warplab::teach {
namespace {

using Uploads = std::map<std::string, Upload>;

// Other names have Canvas's shape too, such as CLASS_YEAR_STUDENT_FILE. In those, what would be one
// student hands in the same exercise again and again, and not under Canvas's NAME-1, NAME-2.
bool is_from_canvas(const Uploads& uploads, const ExerciseOf& exercise_of) {
  constexpr int kMostForOneExercise = 2;
  static const std::regex kUploadedAgain(R"(-\d{1,2}(\.|$))");
  std::set<std::string> surnames;
  std::set<std::string> numbers;
  std::set<std::pair<std::string, std::string>> files;
  std::map<std::pair<std::string, std::string>, int> counts;
  bool repeats = false;
  for (const auto& [whole, upload] : uploads) {
    if (upload.student.starts_with("anon_")) return true;
    surnames.insert(upload.student.substr(0, upload.student.rfind('_')));
    numbers.insert(upload.student.substr(upload.student.rfind('_')));
    repeats |= !files.emplace(upload.student, upload.name).second;
    if (!std::regex_search(upload.name, kUploadedAgain))
      repeats |= ++counts[{upload.student, exercise_of(upload.name)}] > kMostForOneExercise;
  }
  return !repeats || (surnames.size() > 1 && numbers.size() >= surnames.size());
}

}  // namespace

std::optional<std::string> stem_before(const std::string& name, std::string_view ending) {
  const std::string text = lower_case(name);
  const std::string_view last = ending.substr(ending.rfind('.'));
  if (!text.ends_with(last)) return std::nullopt;
  std::string_view stem = std::string_view(text).substr(0, text.size() - last.size());
  const std::string_view first = ending.substr(0, ending.size() - last.size());
  const std::string_view uncounted = without_trailing(stem, "0123456789");
  if (!first.empty() && uncounted.ends_with('-')) stem = uncounted.substr(0, uncounted.size() - 1);
  if (!stem.ends_with(first)) return std::nullopt;
  return name.substr(0, stem.size() - first.size());
}

Uploads uploads_among(const std::set<std::string>& names, const ExerciseOf& exercise_of) {
  constexpr std::size_t kLongestName = 1024;
  static const std::regex kMoodle(R"((.+?)_assignsubmission_[a-z]*_?(.*))");
  // Blackboard writes "attempt" in the teacher's language.
  static const std::regex kBlackboard(R"((.+?)_([^_\d]+)_(\d{4}(?:-\d\d){5})(?:_(.*)|\.txt)?)");
  static const std::regex kAnonymous(R"((?:LATE_)?(anon)_(?:LATE_)?([^_]+)_(\d{1,18})_(.+))");
  static const std::regex kCanvas(R"((.*?)_(?:LATE_|late_)?([1-9]\d*)_([1-9]\d{0,17})_(.+))");
  static const std::regex kCanvasEntry(R"((.*?)_(?:LATE_|late_)?([1-9]\d*)_((?:text|link)\.html))");
  Uploads uploads;
  Uploads canvas;
  for (const std::string& name : names) {
    std::smatch part;
    if (name.size() > kLongestName) continue;
    if (std::regex_match(name, part, kMoodle)) {
      uploads[name] = {part[1], part[2]};
    } else if (std::regex_match(name, part, kBlackboard) &&
               (part[2] == "attempt" ||
                (part.str(1).contains('_') && exercise_of(part[2]).empty()))) {
      uploads[name] = {part[1], part[4], part[3]};
    } else if (std::regex_match(name, part, kCanvasEntry)) {
      uploads[name] = {part.format("$1_$2"), part[3]};
    } else if (std::regex_match(name, part, kAnonymous) || std::regex_match(name, part, kCanvas)) {
      canvas[name] = {part.format("$1_$2"), part[4], "", std::stoull(part[3])};
    }
  }
  if (is_from_canvas(canvas, exercise_of)) uploads.merge(canvas);
  return uploads;
}

}  // namespace warplab::teach
