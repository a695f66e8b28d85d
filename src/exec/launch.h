#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "exec/environment.h"
#include "exec/fault.h"
#include "lower/image.h"
#include "lower/instrumentation.h"
#include "memory/address_space.h"

namespace warplab::exec {

class Kernel;
class Observer;

// Lowers a kernel and binds its instructions. Keep the result: it serves any number of launches,
// concurrent ones too, and gets faster after the first.
Result<std::shared_ptr<Kernel>> prepare_kernel(std::shared_ptr<const lower::Image> image,
                                               const lower::KernelInfo& info,
                                               const lower::Instrumentation& instrumentation = {});

// The facts about a card that a kernel can notice.
struct Machine {
  u32 multiprocessors = 1;
  u32 clock_khz = 1'000'000;
  // Shared memory that the driver keeps ahead of the kernel's own.
  u32 reserved_shared_bytes = 0;
};

struct LaunchConfig {
  Dim3 grid;
  Dim3 block;
  // Empty for a launch that names no cluster size. It must divide the grid.
  std::optional<Dim3> cluster;
  u32 dynamic_shared_bytes = 0;
  // Laid out as KernelInfo::parameters says.
  std::vector<std::byte> parameters;
  Machine machine;
  // How many blocks the card holds at once. Blocks that wait for a later one hang, as on a GPU.
  u64 resident_blocks = 1024;
  // For a launch in several parts: the clusters from the first of these up to the second.
  u64 first_cluster = 0;
  u64 end_cluster = std::numeric_limits<u64>::max();
  // How many threads may call Launch::work.
  unsigned workers = 1;
  u64 grid_id = 1;
  // Each thread's stack; 0 for as much as a GPU can give.
  u32 stack_bytes = 0;
  // The seed of a shuffled launch: see shuffle.h.
  std::optional<u64> shuffle;
  // %envreg0 to %envreg31. A cooperative launch puts its workspace's address in 1 (high) and 2.
  std::array<u32, 32> environment_registers{};
  // If set, the warp instructions that may still run. Needs Instrumentation::basic_blocks.
  std::atomic<i64>* instructions_left = nullptr;
};

// Why a worker came back.
enum class Stop : u8 {
  // No block is left for it to start, and its own have ended.
  Finished,
  // It or another worker met a fault.
  Faulted,
  OutOfBudget,
  // All its blocks wait for something else to write memory.
  Waiting,
};

// One run of a kernel over a grid. The caller has checked the configuration against the card.
class Launch {
 public:
  Launch(std::shared_ptr<Kernel> kernel, LaunchConfig config, const memory::AddressSpace& memory,
         Environment& environment);
  ~Launch();

  // One thread's share of the launch. Make as many as should share it; one is enough, and gives one
  // fixed schedule. The launch is over when all have finished or faulted.
  class Worker {
   public:
    explicit Worker(Launch& launch, Observer* observer = nullptr);
    ~Worker();

    // The budget counts blocks' turns and loops' iterations. It never changes the schedule.
    Stop resume(i64 budget = std::numeric_limits<i64>::max());

   private:
    class Schedule;
    std::unique_ptr<Schedule> schedule_;
  };

  // Runs a worker to its end on this thread.
  void work(Observer* observer = nullptr);

  // These two may be called from any thread at any time.
  void cancel();
  u64 finished_blocks() const;

  // Of the faults seen, the one in the lowest block. Read it once the launch is over.
  const std::optional<Fault>& fault() const;

  class State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace warplab::exec
