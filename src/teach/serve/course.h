#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "storage/files.h"

namespace warplab::teach {

struct CourseFile {
  std::string bytes;
  std::string media_type;
};

// The built site, as `make site` leaves it.
class Course {
 public:
  // Beside the running command, in the build tree and in an installation alike.
  static Path usual_folder();
  static Result<Course> open(const Path& folder);

  // The path that it was built to be served under, with a slash at each end.
  const std::string& base() const { return base_; }
  // Its examples and their headers, laid out as in the repository.
  Path sources() const { return folder_ / "sources"; }

  // By the decoded path of a URL. Pages are marked as served, which shows their playground links.
  std::optional<CourseFile> find(std::string_view url_path) const;
  CourseFile missing_page() const;

 private:
  Course(Path folder, std::string base) : folder_(std::move(folder)), base_(std::move(base)) {}

  Path folder_;
  std::string base_;
};

// Whether a path, joined to any folder, stays inside it.
bool stays_inside(std::string_view path);

}  // namespace warplab::teach
