#pragma once

#include <sys/types.h>

#include <vector>

#include "support/bits.h"

namespace warplab::teach {

// What a process and its descendants use at one moment, as /proc tells it.
struct ProcessTree {
  static ProcessTree of(pid_t root);
  // `root` leads a process group, and has not been waited for.
  static void kill_all(pid_t root);

  // Parents come before their children.
  std::vector<pid_t> processes;
  u64 threads = 0;
  u64 resident_bytes = 0;
  // Includes the descendants that have ended.
  double cpu_seconds = 0;
};

}  // namespace warplab::teach
