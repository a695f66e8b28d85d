#pragma once

#include <atomic>
#include <chrono>
#include <expected>
#include <functional>
#include <mutex>

#include "teach/catalogue.h"
#include "teach/judge.h"
#include "teach/serve/job.h"
#include "teach/serve/refusal.h"

namespace warplab::teach {

struct PlaygroundSettings {
  // Examples and their headers.
  Path sources;
  // As --compiler takes it; empty for the default. Exercises fix their own.
  std::string compiler;
  std::chrono::seconds timeout;
  // For the compiler, where nothing is graded.
  Strings flags;
};

// Does one job at a time. No process or file of a job outlasts it.
class Playground {
 public:
  // A JSON document.
  using Reply = std::expected<std::string, Refusal>;
  // Hears whole lines of a program's output, as it prints them.
  using Follower = std::function<void(const std::string& lines)>;

  explicit Playground(PlaygroundSettings settings);

  // Any thread may call these.
  Reply perform(const Job& job, const Follower& follower = {});
  void stop() { stop_ = true; }

 private:
  Reply grade_in_time(const Job& job);
  Reply run_example(const Job& job, const Follower& follower) const;
  Reply grade_exercise(const Job& job) const;

  PlaygroundSettings settings_;
  std::atomic<bool> stop_ = false;
  std::mutex busy_;
  // The same for every job, so that an unchanged source is found in the compiler's cache.
  Result<TemporaryFolder> folder_ = TemporaryFolder::create();
  Result<Catalogue> catalogue_ = Catalogue::load(Catalogue::built_in_folder());
  Result<Judge> judge_;
};

}  // namespace warplab::teach
