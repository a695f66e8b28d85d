#pragma once

#include "check/kernel/checks.h"
#include "check/kernel/unset_values.h"

namespace warplab::check {

// Takes a LaunchChecker's place in all that concerns global memory.
class GlobalMemoryWatcher {
 public:
  virtual void on_block_start() = 0;
  virtual void on_block_end() = 0;
  // A plain access is aligned, orders nothing, and moves no NaN or unset value.
  virtual void on_access(const exec::Access& access, const Site& site, Span span, bool whole_block,
                         bool is_plain) = 0;
  virtual bool postpones(exec::Context& context, const exec::Op& op, exec::AtomicUpdate update) = 0;

 protected:
  ~GlobalMemoryWatcher() = default;
};

// Watches one launch, on one worker, and gathers its suspects.
class LaunchChecker final : public exec::Observer {
 public:
  static lower::Instrumentation instrumentation();

  // The caller holds the device's lock.
  LaunchChecker(DeviceState& device, OperationPtr launch, const exec::Kernel& kernel,
                const exec::LaunchConfig& config, GlobalMemoryWatcher* global = nullptr)
      : state_(device, std::move(launch), kernel, config), unset_(state_), global_(global) {}

  LaunchState& state() { return state_; }
  // For a launch that the executor found to be stuck.
  Suspect suspect_of_hang(const exec::Fault& fault);

  void on_block_start(const exec::View& context) override;
  void on_block_end(const exec::View& context) override;
  void on_access(const exec::View& context, const exec::Access& access) override;
  bool on_compiled_access(const exec::View& context, const exec::Access& access) override;
  bool postpones(exec::Context& context, const exec::Op& op, exec::AtomicUpdate update) override {
    return global_ != nullptr && global_->postpones(context, op, update);
  }
  void on_fence(const exec::View& context, const lower::Instruction& fence) override;
  void on_probe(exec::Context& context, const exec::Op& probe) override;
  void on_barrier_arrival(const exec::View& context, const lower::Instruction& barrier, unsigned id,
                          const exec::ThreadSet& threads) override;
  void on_barrier_release(const exec::View& context, unsigned id, const exec::ThreadSet& arrived,
                          const exec::ThreadSet& released) override;
  void on_cluster_release(const exec::View& context) override;
  void on_collective_arrival(const exec::View& context, const exec::Op& op) override;
  void on_collective_release(const exec::View& context, const exec::Op& op, unsigned warp,
                             exec::LaneMask lanes) override;

 private:
  // Holds the device's lock, with the context's block as the running one.
  class Entered {
   public:
    WARPLAB_INLINE Entered(LaunchState& state, const exec::View& context)
        : guard_(state.device.lock) {
      state.enter(context);
    }

   private:
    SpinLock::Guard guard_;
  };

  // With kOnlyIfSet, it does nothing and returns false if a register might have to be marked.
  template <bool kOnlyIfSet>
  bool watch(const exec::View& context, const exec::Access& access);
  bool is_plain(const exec::View& context, const exec::Access& access, const Site& facts,
                const Extent& extent) const;
  void check_access(const exec::View& context, const RegionAccess& access, bool follows_marks);
  RegionAccess within(const Target& target, const exec::Access& access, SiteId site, Span span,
                      bool whole_block);
  void check_each_thread(const exec::View& context, const exec::Access& access, SiteId site);
  void check_divisor(const exec::View& context, const exec::Op& probe);
  void check_free(const exec::View& context, const exec::Op& probe);
  void on_event(const exec::Context& context, const exec::Op& probe, Rule rule);
  void arrive_in_cluster(const exec::View& context, ClusterArrival arrival);
  void leave_cluster_barrier(const exec::View& context);
  void await_copies(const exec::View& context, const exec::Op& probe);
  void check_product_step(const exec::View& context, const exec::Op& probe);
  void note_awaited_bytes(const RegionAccess& access);
  void check_width(const exec::View& context, const exec::Op& shuffle);
  void check_arrivals(const exec::View& context, unsigned warp, exec::LaneMask lanes,
                      exec::LaneMask present);

  LaunchState state_;
  UnsetValues unset_;
  GlobalMemoryWatcher* const global_;
  // The access at hand repeats that of a copy, which has now ended.
  bool copy_ends_ = false;
};

}  // namespace warplab::check
