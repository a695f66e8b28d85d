#include "teach/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "teach/process.h"

namespace warplab::teach {
namespace {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void for_each_in_parallel(std::size_t count, unsigned jobs,
                          const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(
      std::min<std::size_t>(count, jobs != 0 ? jobs : usable_cores()));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (std::size_t index = 0; interruption() == 0 && (index = next++) < count;) work(index);
    });
  }
  // Destroying a thread waits for it.
}

}  // namespace warplab::teach
