#pragma once

#include "debug/session/debugger.h"

namespace warplab::debug {

// Runs a large launch compiled and on all cores, with no history, until a block might stop: at a
// breakpoint, a NaN or a fault. That block and all later ones are then undone, for the Recorder.
class Scout {
 public:
  Scout(Debugger& debugger, LaunchRun launch, unsigned workers);
  ~Scout();

  lower::Instrumentation instrumentation() const;
  // One thread's share.
  void work(unsigned worker, exec::Launch& run);
  // Once all have returned. Gives the number of blocks that stay done.
  u64 settle();

 private:
  class Worker;

  // All blocks before it have ended.
  u64 lowest_running() const;

  Debugger& debugger_;
  const LaunchRun launch_;
  const std::shared_ptr<const ScoutCode> code_ = debugger_.scout_code();
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace warplab::debug
