#include <algorithm>

#include "exec/shuffle.h"
#include "runtime/process.h"

namespace warplab::runtime {
namespace {

class ShuffleTool final : public Tool {
 public:
  explicit ShuffleTool(u64 seed) : dice_(seed) {}

  void allocated(const memory::Allocation& allocation) override {
    // Filling takes real memory, which a huge array that is hardly touched must not cost.
    constexpr u64 kMostJunk = u64{256} << 20;
    using enum memory::AllocationKind;
    if (!allocation.variable.empty() || allocation.kind == Registered ||
        allocation.kind == Internal)
      return;
    dice_.fill({allocation.bytes, static_cast<std::size_t>(std::min(allocation.size, kMostJunk))});
  }

  lower::Instrumentation instrumentation(const Operation& /*launch*/) override {
    return {.rewrites = {exec::add_drift_points}};
  }
  std::unique_ptr<LaunchWatcher> watch(const Operation& /*launch*/, const exec::Kernel& /*kernel*/,
                                       exec::LaunchConfig& config) override {
    config.shuffle = dice_.roll();
    return nullptr;
  }

 private:
  exec::Dice dice_;
};

}  // namespace

void attach_shuffle_tool(Process& process, u64 seed) {
  process.tools.attach(std::make_unique<ShuffleTool>(seed));
}

}  // namespace warplab::runtime
