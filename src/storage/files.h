#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace warplab {

using Path = std::filesystem::path;

// Fails for one of more than `most_mebibytes`, which may be a device that never ends.
Result<std::string> read_file(const Path& path, std::size_t most_mebibytes = 4096);
// Creates the folders above `path` as needed.
Result<> write_file(const Path& path, std::string_view bytes);
// `error` is a value of errno.
std::unexpected<Error> cannot_write(const Path& path, int error);

// These follow links, and answer no where the path cannot be examined.
bool is_file(const Path& path);
bool is_folder(const Path& path);
bool is_executable(const Path& path);

Path absolute_path(const Path& path);
// With every link resolved.
Path real_path(const Path& path);
// Whether `path` is `folder` or lies in it, by their spelling alone.
bool is_within(const Path& path, const Path& folder);

// As a shell finds a command: `name` itself if it has a slash, otherwise along PATH.
std::optional<Path> find_program(const std::string& name);
// Every one that there is, in that order.
std::vector<Path> find_programs(const std::string& name);

// nvcc pastes paths into shell commands and splits them at commas, so some cannot pass through it.
bool is_plain_path(const Path& path);
Path made_plain(const Path& path);

// A private folder with a plain path, removed with all its contents at the end of its scope.
class TemporaryFolder {
 public:
  static Result<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder&& other) noexcept;
  TemporaryFolder& operator=(TemporaryFolder&&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  explicit TemporaryFolder(Path path) : path_(std::move(path)) {}

  Path path_;
};

}  // namespace warplab
