#include "teach/grade/results_folder.h"

#include <algorithm>
#include <set>

#include "support/language.h"
#include "teach/plain_text.h"
#include "teach/safe_files.h"
#include "teach/verdict_json.h"

namespace warplab::teach {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCsvFile = "grades.csv";
constexpr const char* kJsonFile = "grades.json";
constexpr const char* kJunitFile = "junit.xml";
constexpr const char* kStudentsFolder = "students";
constexpr const char* kFeedbackFile = "feedback.txt";
constexpr const char* kGradescopeFile = "results.json";

// One that Windows accepts too, and that differs from those `taken` in more than case.
std::string folder_name_for(const std::string& student, std::set<std::string>& taken) {
  constexpr std::size_t kLongest = 120;
  std::string base = on_one_line(student.substr(0, kLongest));
  std::ranges::replace_if(
      base, [](char letter) { return std::string_view("/\\:*?\"<>|").contains(letter); }, '_');
  if (base.empty() || base.starts_with('.')) base.insert(0, "_");
  std::string name = base;
  for (unsigned number = 2; !taken.insert(lower_case(name)).second; ++number)
    name = fmt::format("{} ({})", base, number);
  return name;
}

}  // namespace

Result<ResultsFolder> ResultsFolder::open(const Path& folder) {
  ResultsFolder results(folder);
  if (is_folder(results.verdicts())) return results;
  std::error_code error;
  for (const char* name : {kCsvFile, kJsonFile, kJunitFile, kStudentsFolder, kGradescopeFile}) {
    if (!fs::exists(folder / name, error)) continue;
    return failure(tr("{} was not written by `warplab grade`; choose another --out",
                      "{} 不是由 `warplab grade` 生成的；请用 --out 另选一个目录",
                      (folder / name).string()));
  }
  fs::create_directories(results.verdicts(), error);
  if (error)
    return failure(tr("cannot create {}: {}", "无法创建 {}：{}", folder.string(), error.message()));
  return results;
}

std::optional<Verdict> ResultsFolder::recall(const std::string& key) const {
  const std::string json = read_file(verdicts() / key).value_or("");
  return read_verdict(report::Json::parse(json, nullptr, /*allow_exceptions=*/false));
}

Result<> ResultsFolder::remember(const std::string& key, const Verdict& verdict) const {
  return replace_file(verdicts() / key, to_json(verdict));
}

// A student who has left the class must not keep a mark. Whatever a teacher has added stays.
void ResultsFolder::remove_earlier_feedback() const {
  std::error_code not_ours;
  fs::remove(folder_ / kGradescopeFile, not_ours);
  const std::vector<Path> folders(fs::directory_iterator(folder_ / kStudentsFolder, not_ours), {});
  for (const Path& folder : folders) {
    if (!fs::is_directory(fs::symlink_status(folder, not_ours))) continue;
    for (const Path& path : {folder / kFeedbackFile, folder / kGradescopeFile, folder})
      fs::remove(path, not_ours);
  }
}

// The first that is unused, or holds only what this run or the last has written.
std::string ResultsFolder::free_table_name(const std::string& table) const {
  const std::string last = grades_csv(read_file(folder_ / kJsonFile).value_or(""));
  for (unsigned number = 0;; ++number) {
    std::string name = number == 0 ? kCsvFile : fmt::format("grades.{}.csv", number);
    if (std::error_code unknown; !fs::exists(folder_ / name, unknown)) return name;
    const Result<std::string> present = read_file(folder_ / name);
    if (present && (*present == last || *present == table)) return name;
  }
}

Result<std::string> ResultsFolder::write(const Gradebook& book) const {
  const std::string json = grades_json(book);
  const std::string table = grades_csv(json);
  const std::string table_name = free_table_name(table);
  std::vector<std::pair<Path, std::string>> files{
      {table_name, table}, {kJsonFile, json}, {kJunitFile, grades_junit(book)}};
  std::set<std::string> taken;
  for (const Student& student : book.students) {
    const Path own = Path(kStudentsFolder) / folder_name_for(student.name, taken);
    files.emplace_back(own / kFeedbackFile, feedback_text(book, student));
    files.emplace_back(own / kGradescopeFile, gradescope_json(book, student));
  }
  if (book.students.size() == 1)
    files.emplace_back(kGradescopeFile, gradescope_json(book, book.students.front()));

  remove_earlier_feedback();
  for (const auto& [name, text] : files) {
    if (const Result<> written = replace_file(folder_ / name, text); !written)
      return std::unexpected(written.error());
  }
  return table_name;
}

}  // namespace warplab::teach
