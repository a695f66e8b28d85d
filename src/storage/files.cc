#include "storage/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "storage/text.h"
#include "support/environment.h"
#include "support/language.h"

namespace warplab {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool is_plain_character(char character) {
  return is_identifier_character(character) || std::string_view("/.-+").contains(character);
}

}  // namespace

Result<std::string> read_file(const Path& path, std::size_t most_mebibytes) {
  const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string bytes;
  std::array<char, 65536> buffer;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
    if (bytes.size() > most_mebibytes << 20) {
      return failure(tr("cannot read {}: it is larger than the limit of {} MiB",
                        "无法读取 {}：它超过了 {} MiB 的上限", path.string(), most_mebibytes));
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    return failure(
        tr("cannot read {}: {}", "无法读取 {}：{}", path.string(), std::strerror(errno)));
  }
  return bytes;
}

Result<> write_file(const Path& path, std::string_view bytes) {
  std::error_code reported_by_fopen;
  std::filesystem::create_directories(path.parent_path(), reported_by_fopen);
  const File file(std::fopen(path.c_str(), "wbe"), std::fclose);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0) {
    return cannot_write(path, errno);
  }
  return {};
}

std::unexpected<Error> cannot_write(const Path& path, int error) {
  return failure(tr("cannot write {}: {}", "无法写入 {}：{}", path.string(), std::strerror(error)));
}

bool is_file(const Path& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

bool is_folder(const Path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

bool is_executable(const Path& path) { return is_file(path) && access(path.c_str(), X_OK) == 0; }

Path absolute_path(const Path& path) {
  std::error_code error;
  return std::filesystem::absolute(path.empty() ? "." : path, error).lexically_normal();
}

Path real_path(const Path& path) {
  std::error_code error;
  return std::filesystem::weakly_canonical(absolute_path(path), error);
}

bool is_within(const Path& path, const Path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::vector<Path> find_programs(const std::string& name) {
  std::vector<Path> found;
  const Strings folders =
      name.contains('/') ? Strings{""} : split(environment_variable("PATH"), ":");
  for (const Path folder : folders) {
    if (is_executable(folder / name)) found.push_back(folder / name);
  }
  return found;
}

std::optional<Path> find_program(const std::string& name) {
  const std::vector<Path> found = find_programs(name);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

bool is_plain_path(const Path& path) {
  return std::ranges::all_of(path.native(), is_plain_character) && !path.native().starts_with('-');
}

Path made_plain(const Path& path) {
  std::string plain;
  for (const char character : path.native()) {
    plain += is_plain_character(character)
                 ? std::string(1, character)
                 : fmt::format("+{:02x}", static_cast<unsigned char>(character));
  }
  return plain;
}

Result<TemporaryFolder> TemporaryFolder::create() {
  Path parent = environment_variable("TMPDIR");
  if (!parent.is_absolute() || !is_plain_path(parent) || !is_folder(parent)) parent = "/tmp";
  std::string name = parent / "warplab-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    return failure(tr("cannot create a temporary folder in {}: {}", "无法在 {} 中创建临时目录：{}",
                      parent.string(), std::strerror(errno)));
  }
  return TemporaryFolder(name);
}

TemporaryFolder::TemporaryFolder(TemporaryFolder&& other) noexcept
    : path_(std::exchange(other.path_, {})) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code nothing_to_be_done;
  if (!path_.empty()) std::filesystem::remove_all(path_, nothing_to_be_done);
}

}  // namespace warplab
