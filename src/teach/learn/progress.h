#pragma once

#include <functional>
#include <map>

#include "teach/exercise.h"

namespace warplab::teach {

struct Achievement {
  // The last time that it was checked.
  bool passed = false;
  // How many have been shown.
  u32 hints = 0;
  bool solution_seen = false;

  bool operator==(const Achievement&) const = default;
};

struct Progress {
  // The exercise last worked on; may be empty.
  std::string current;
  std::map<std::string, Achievement> exercises;

  Achievement of(const Exercise& exercise) const;
  bool operator==(const Progress&) const = default;
};

// A workspace's progress, which the course site can import too. Fields that this version does not
// know are kept, and a file in a newer format is never written to.
class ProgressFile {
 public:
  static constexpr std::string_view kName = "warplab-progress.json";
  using Notify = std::function<void(const std::string& warning)>;

  ProgressFile(const Path& workspace, Notify notify)
      : path_(workspace / kName), notify_(std::move(notify)) {}

  // Starts from what is stored, so that another terminal's changes are kept. A damaged file is
  // copied aside, with a warning, before a new one is begun.
  Result<Progress> update(const std::function<void(Progress&)>& change) const;
  Result<Progress> read() const {
    return update([](Progress&) {});
  }

 private:
  Path path_;
  Notify notify_;
};

}  // namespace warplab::teach
