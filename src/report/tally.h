#pragma once

#include <array>
#include <atomic>
#include <string>
#include <string_view>

#include "support/bits.h"

namespace warplab::report {

// How far a run has got. The command and all the processes that it starts share one in memory, so
// it costs a launch next to nothing, and is still there however they die.
class Tally {
 public:
  class Entry {
   public:
    // Launches count from 1. It is 0 for an empty entry.
    u64 launch() const { return launch_; }
    std::string kernel() const;

   private:
    friend Tally;
    bool fill_if_empty(u64 launch, std::string_view kernel);

    std::atomic<u64> launch_ = 0;
    std::array<char, 248> kernel_{};
  };

  void process_began() { ++open_processes_; }
  void process_finished() { --open_processes_; }
  // Returns the launch's number.
  u64 launch_began(std::string_view kernel);
  void launch_ended(u64 launch, bool whole);
  void launch_refused(std::string_view kernel);
  // --kernel or --launch has left one out.
  void launch_unwatched() { ++unwatched_; }
  void launch_limit_reached() { at_launch_limit_ = true; }
  // The program counts each as it sends it, and the command as it arrives.
  void finding_sent() { ++findings_on_the_way_; }
  void finding_arrived() { --findings_on_the_way_; }

  bool has_lost_findings() const { return findings_on_the_way_ > 0; }
  u64 launches() const { return launches_; }
  u64 unwatched_launches() const { return unwatched_; }
  bool is_at_launch_limit() const { return at_launch_limit_; }
  bool has_open_processes() const { return open_processes_ > 0; }
  // The oldest that has not ended, or else the last to begin.
  const Entry& furthest() const;
  bool is_mid_launch() const { return &furthest() != &last_; }
  // The first launch that ended early, and the first that could not begin.
  const Entry& lost() const { return lost_; }
  const Entry& refused() const { return refused_; }

 private:
  std::atomic<i32> open_processes_ = 0;
  std::atomic<i64> findings_on_the_way_ = 0;
  std::atomic<u64> launches_ = 0;
  std::atomic<u64> unwatched_ = 0;
  std::atomic<bool> at_launch_limit_ = false;
  std::array<Entry, 32> running_;
  Entry last_;
  Entry lost_;
  Entry refused_;
};

// Why a run's reports may not tell the whole story.
struct Shortfall {
  // One word for scripts; docs/usage.md lists them.
  std::string reason;
  // For the user: the cause, and how far the run got.
  std::string text;
  // 0 and empty before the first launch.
  u64 launch = 0;
  std::string kernel;
};

// Some of the values of Shortfall::reason.
inline constexpr const char* kAtLaunchLimit = "launches";
inline constexpr const char* kLostFindings = "lost";
inline constexpr const char* kUnwatched = "unwatched";

}  // namespace warplab::report
