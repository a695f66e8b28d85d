#include "teach/learn/progress.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "report/json_fields.h"
#include "support/language.h"
#include "teach/safe_files.h"

namespace warplab::teach {
namespace {

using report::Json;

constexpr u64 kProgressVersion = 1;

// Where a file system has no locks, the writes are still whole.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_EX));
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

Json new_document() {
  return {{"version", kProgressVersion}, {"kind", "warplab-learn"}, {"exercises", Json::object()}};
}

// Nothing if any part of it is damaged.
std::optional<Progress> progress_in(const Json& document) {
  if (report::read_count(document, "version") != kProgressVersion) return std::nullopt;
  try {
    if (!document.at("exercises").is_object()) return std::nullopt;
    Progress progress{document.value("current", "")};
    for (const auto& [name, entry] : document.at("exercises").items()) {
      progress.exercises[name] = {entry.value("passed", false), entry.value("hints", 0U),
                                  entry.value("solution_seen", false)};
    }
    return progress;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

void put_progress(const Progress& progress, Json& document) {
  document["current"] = progress.current;
  for (const auto& [name, achievement] : progress.exercises) {
    document["exercises"][name].update({{"passed", achievement.passed},
                                        {"hints", achievement.hints},
                                        {"solution_seen", achievement.solution_seen}});
  }
}

}  // namespace

Achievement Progress::of(const Exercise& exercise) const {
  const auto found = exercises.find(exercise.name);
  return found == exercises.end() ? Achievement{} : found->second;
}

Result<Progress> ProgressFile::update(const std::function<void(Progress&)>& change) const {
  const FolderLock lock(path_.parent_path());
  Json document = new_document();
  std::optional<Progress> stored;
  if (std::error_code absent; std::filesystem::exists(path_, absent)) {
    const Result<std::string> bytes = read_file(path_);
    if (!bytes) return std::unexpected(bytes.error());
    Json found = Json::parse(*bytes, nullptr, /*allow_exceptions=*/false);
    if (report::read_count(found, "version") > kProgressVersion) {
      return failure(tr("{} was written by a newer warplab, and is left as it is; update warplab",
                        "{} 是由更新版本的 warplab 写入的，未作改动；请升级 warplab",
                        path_.string()));
    }
    if ((stored = progress_in(found))) {
      document = std::move(found);
    } else {
      const Result<Path> copy = keep_copy(Path(path_).replace_extension(".damaged"), *bytes);
      if (!copy) return std::unexpected(copy.error());
      notify_(
          tr("your progress was damaged, and is kept as {}; `warplab learn check --all` works it "
             "out again",
             "进度文件已损坏，原文件保存为 {}；运行 `warplab learn check --all` 可以重新统计进度",
             copy->string()));
    }
  }

  Progress progress = stored.value_or(Progress{});
  change(progress);
  if (progress == stored) return progress;
  put_progress(progress, document);
  const Result<> written = replace_file(path_, document.dump(2) + '\n');
  if (!written) return std::unexpected(written.error());
  return progress;
}

}  // namespace warplab::teach
