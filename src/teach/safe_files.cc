#include "teach/safe_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace warplab::teach {
namespace {

// Returns 0 or the error's number, and leaves no new file behind after an error.
int write_new(const Path& path, std::string_view bytes) {
  std::error_code reported_by_open;
  std::filesystem::create_directories(path.parent_path(), reported_by_open);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  for (ssize_t size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
    if ((size = TEMP_FAILURE_RETRY(write(file, bytes.data(), bytes.size()))) <= 0) break;
  }
  const int error = bytes.empty() && fsync(file) == 0 ? 0 : errno;
  close(file);
  if (error != 0) unlink(path.c_str());
  return error;
}

}  // namespace

Result<> replace_file(const Path& path, std::string_view bytes) {
  const Path partial = path.parent_path() / fmt::format(".warplab-{}.partial", gettid());
  unlink(partial.c_str());
  if (const int error = write_new(partial, bytes)) return cannot_write(path, error);
  if (std::rename(partial.c_str(), path.c_str()) == 0) return {};
  const int error = errno;
  unlink(partial.c_str());
  return cannot_write(path, error);
}

Result<bool> create_file(const Path& path, std::string_view bytes) {
  const int error = write_new(path, bytes);
  if (error != 0 && error != EEXIST) return cannot_write(path, error);
  return error == 0;
}

Result<Path> keep_copy(const Path& like, std::string_view bytes) {
  for (unsigned number = 1;; ++number) {
    const Path path = like.parent_path() / fmt::format("{}.{}{}", like.stem().native(), number,
                                                       like.extension().native());
    const Result<bool> created = create_file(path, bytes);
    if (!created) return std::unexpected(created.error());
    if (*created) return path;
  }
}

}  // namespace warplab::teach
