#include "teach/serve/course.h"

#include <algorithm>
#include <map>

#include "report/json_fields.h"
#include "storage/text.h"
#include "support/language.h"
#include "toolchain/installation.h"

namespace warplab::teach {
namespace {

constexpr u64 kCourseSchema = 1;

std::string media_type_of(const Path& file) {
  static const std::map<std::string, std::string> kTypes{
      {".css", "text/css"},           {".html", "text/html; charset=utf-8"},
      {".ipynb", "application/json"}, {".js", "text/javascript"},
      {".json", "application/json"},  {".png", "image/png"},
      {".svg", "image/svg+xml"},      {".wasm", "application/wasm"},
      {".woff2", "font/woff2"}};
  const auto known = kTypes.find(file.extension());
  return known != kTypes.end() ? known->second : "text/plain; charset=utf-8";
}

std::optional<CourseFile> load_course_file(const Path& file) {
  if (!is_file(file)) return std::nullopt;
  Result<std::string> bytes = read_file(file);
  if (!bytes) return std::nullopt;
  constexpr std::string_view kRoot = "<html";
  if (const std::size_t root = bytes->find(kRoot);
      file.extension() == ".html" && root != std::string::npos) {
    bytes->insert(root + kRoot.size(), " data-served");
  }
  return CourseFile{std::move(*bytes), media_type_of(file)};
}

}  // namespace

bool stays_inside(std::string_view path) {
  const Strings parts = split(path, "/");
  return !path.starts_with('/') && !path.contains('\0') &&
         std::ranges::find(parts, "..") == parts.end();
}

Path Course::usual_folder() { return toolchain::data_folder() / "course"; }

Result<Course> Course::open(const Path& folder) {
  const Result<std::string> text = read_file(folder / "course.json");
  if (!text) {
    return failure(
        tr("the course is not built: there is none in {}. Run `make site` in warplab's source "
           "folder (and install again, if this copy is installed), or name a built course with "
           "--course",
           "课程尚未构建：{} 中没有课程。请在 warplab 的源码目录中运行 `make site`"
           "（如果这是安装后的副本，之后请重新安装），或用 --course 指定已构建的课程",
           folder.string()));
  }
  const auto manifest = report::Json::parse(*text, nullptr, false);
  std::string base = report::read_text(manifest, "base");
  if (report::read_count(manifest, "schema") != kCourseSchema || !base.starts_with('/') ||
      !base.ends_with('/')) {
    return failure(tr(
        "the course in {} is damaged, or is from another version of warplab. Build it again "
        "with `make site`",
        "{} 中的课程已损坏，或来自其他版本的 warplab。请用 `make site` 重新构建", folder.string()));
  }
  return Course(absolute_path(folder), std::move(base));
}

std::optional<CourseFile> Course::find(std::string_view url_path) const {
  if (!url_path.starts_with(base_)) return std::nullopt;
  const std::string path(url_path.substr(base_.size()));
  if (!stays_inside(path)) return std::nullopt;
  if (url_path.ends_with('/')) return load_course_file(folder_ / path / "index.html");
  const std::optional<CourseFile> file = load_course_file(folder_ / path);
  return file ? file : load_course_file(folder_ / (path + ".html"));
}

CourseFile Course::missing_page() const {
  return load_course_file(folder_ / "404.html").value_or(CourseFile{"404\n", "text/plain"});
}

}  // namespace warplab::teach
