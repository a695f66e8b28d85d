#pragma once

#include "check/device_state.h"

namespace warplab::check {

// Watches a framework's kernel only as far as the user's own need: which bytes it sets, what it
// touches, and whether it reads what one of theirs has left unwritten.
class LightWatch final : public exec::Observer {
 public:
  // The reads or the writes in one allocation.
  struct Traffic {
    Span span;
    u64 bytes = 0;
  };
  struct Touch {
    RegionPtr region;
    Traffic read;
    Traffic written;
    std::optional<u64> unwritten_read;
  };

  static lower::Instrumentation instrumentation() {
    return {.memory_accesses = true, .allows_compiling = true};
  }

  LightWatch(DeviceState& device, u64 operation, const exec::LaunchConfig& config)
      : device_(device),
        operation_(operation),
        whole_block_(exec::ThreadSet::first_threads(static_cast<unsigned>(config.block.volume()))) {
  }

  u64 operation() const { return operation_; }
  const std::deque<Touch>& touches() const { return touches_; }

  void on_access(const exec::View& context, const exec::Access& access) override;

 private:
  Touch* touch_at(u64 address);
  static void note(Touch& touch, const exec::Access& access, const exec::ThreadSet& threads,
                   Span span);

  DeviceState& device_;
  const u64 operation_;
  const exec::ThreadSet whole_block_;
  std::deque<Touch> touches_;
};

}  // namespace warplab::check
