#pragma once

#include <optional>
#include <string>

#include "exec/kernel.h"
#include "exec/launch.h"
#include "exec/memory/deferred_adds.h"
#include "exec/observer.h"
#include "exec/shuffle.h"
#include "exec/values/rows.h"
#include "exec/workspace.h"

namespace warplab::exec {

// The threads that skip the body of a short branch, and their values of what it writes.
struct Detour {
  static constexpr std::size_t kMostValues = 16;

  ThreadSet skipping;
  std::array<Value, kMostValues> values;
};

struct Prefetch {
  const Op* op = nullptr;
  const Pattern* pattern = nullptr;
  u64 base = 0;
};

// What a handler works with: the running group, its registers, its block and its memory.
// There is one for each worker of a launch.
class Context {
 public:
  Context(const Kernel& running, const LaunchConfig& launch, const memory::AddressSpace& memory,
          Environment& host, Workspace& space, Observer* watcher);

  operator View() const { return {kernel, config, block, group}; }

  // The running threads and their registers.

  const ThreadSet& threads() const { return group->threads; }

  WARPLAB_INLINE Value value(const Operand& source) const {
    return source.is_constant ? source.constant : values_[source.slot];
  }
  WARPLAB_INLINE void set(const Operand& result, Value value) const {
    values_[result.slot] = value;
  }

  // One thread's source, for handlers that go lane by lane.
  u64 read(const Operand& source, unsigned thread) const {
    return block->registers.read(slot(source), source.width, value(source), thread);
  }
  // One thread's result. It takes effect with `finish`, so sources may be read until then.
  void write(const Operand& result, unsigned thread, u64 bits) const {
    block->registers.write(slot(result), result.width, thread, bits);
  }
  // Ends a handler that has written every result in every running thread.
  WARPLAB_INLINE const Op* finish(const Op* op) const {
    for (const Operand& result : op->results) set(result, Value::varying());
    return op + 1;
  }
  // A whole handler, from `step(thread)`, which returns false after a fault.
  const Op* in_each_thread(const Op* op, auto step) const {
    return threads().all_of(step) ? finish(op) : nullptr;
  }
  // A whole handler, whose one result is `compute(thread)`.
  const Op* compute_each(const Op* op, auto compute) const {
    threads().for_each([&](unsigned thread) { write(op->results[0], thread, compute(thread)); });
    return finish(op);
  }

  u32 slot(const Operand& operand) const { return first_slot_ + operand.slot; }
  template <class Lane>
  WARPLAB_INLINE Lane* lanes(const Operand& operand) const {
    return frame_.lanes<Lane>(operand.slot);
  }
  template <class Lane>
  WARPLAB_INLINE Lane* row(const Operand& operand, unsigned warp) const {
    return lanes<Lane>(operand) + std::size_t{warp} * kWarpSize;
  }
  // Sets the running lanes of one warp.
  template <class Lane>
  WARPLAB_INLINE void write_lanes(const Operand& result, unsigned warp, const Lane* values) const {
    copy_row(row<Lane>(result, warp), threads().lanes(warp), values);
  }
  WARPLAB_INLINE LaneMask* masks(const Operand& operand) const {
    return frame_.masks(operand.slot);
  }

  // A source as whole rows. Sources that are in use together need different `scratch` numbers.
  template <class Lane>
  WARPLAB_INLINE Rows<Lane> rows(const Operand& source, std::size_t scratch) const {
    const Value held = value(source);
    if (held.is_varying()) return {lanes<Lane>(source), kWarpSize};
    Lane* spelled = scratch_lanes<Lane>(scratch);
    if (held.is_uniform()) {
      spell_out_row(spelled, kAllLanes, held, 0);
      return {spelled, 0};
    }
    for (const unsigned warp : threads().warps()) {
      spell_out_row(spelled + std::size_t{warp} * kWarpSize, kAllLanes, held, warp);
    }
    return {spelled, kWarpSize};
  }
  WARPLAB_INLINE MaskRows mask_rows(const Operand& source) const {
    const Value held = value(source);
    return held.is_varying() ? MaskRows{masks(source)} : MaskRows::of(held);
  }
  static constexpr std::size_t kScratchRegisters = 10;
  template <class Lane>
  WARPLAB_INLINE Lane* scratch_lanes(std::size_t scratch) const {
    return reinterpret_cast<Lane*>(scratch_ + scratch * scratch_stride_);
  }

  OpCache& cache(const Op* op) const { return caches_[op->id]; }

  // Control flow. Those that return an op are meant to be returned by the handler.

  void switch_to(Block& next) {
    block = &next;
    shared_window_ = shared_window_of(next, 0);
  }
  // Runs the block's groups until none is runnable. Returns false after a fault, or once `budget`
  // is spent; calling it again with the same block then goes on as if it had never stopped.
  bool run(Block& resumed);
  // Lets the back end start a new block, whose only group is the running one. Returns whether all
  // its threads have ended; if not, `run` goes on with it.
  WARPLAB_INLINE bool run_in_backend(bool follows_one) {
    begin_turn();
    take_fuel();
    events_before_round_ = block->events;
    stopped_at_ = backend->run_block(follows_one);
    return_fuel();
    return stopped_at_ == nullptr && !fault;
  }
  // Makes `next` the running group, or takes note that the running one has changed its frame.
  void enter(Group& next);
  // Call after making other groups runnable.
  void refresh_limit() { limit_ = block->groups.limit_for(*group); }

  WARPLAB_INLINE const Op* go_to(const Op* from, const Op* target) {
    if (target <= from && (--fuel_ <= 0 || group->spinning)) [[unlikely]]
      return yield_at(target);
    return target < limit_ ? target : pause_at(target);
  }
  // Backward branches until go_to has more to do than jump. A back end must count its own here.
  i32& fuel() { return fuel_; }
  // Lets the scheduler choose; the group goes on from `target` when it is the earliest.
  const Op* pause_at(const Op* target);
  // The group goes on after `op` once its threads are released.
  const Op* wait_at(const Op* op);

  // Call once `leaving` are no longer among the running threads.
  WARPLAB_INLINE void note_divergence(const Op* branch, const ThreadSet& leaving) const {
    const u32 warps = leaving.warp_mask() & threads().warp_mask();
    if (observer != nullptr && warps != 0)
      observer->on_divergence(*this, *branch->instruction, warps);
  }

  // An op that polls says what it saw. Seeing the same twice running marks the group as spinning.
  void note_poll(const Op* op, const Window& window, u64 address, u64 seen);
  // Call when something has changed that other blocks or the host could notice, or time has passed.
  void note_progress() { made_progress = true; }

  // Memory.

  // Uses the last scratch register.
  WARPLAB_INLINE Addresses addresses(const Operand& source) const {
    const Value held = value(source);
    return held.is_varying() ? varying_addresses(source) : Addresses::of(source, held);
  }

  // The window that holds `address`. It is empty if there is none, and for local memory.
  WARPLAB_INLINE Window window(const Op* op, Space space, u64 address) {
    const Window& likely = likely_window(op, space);
    if (space != Space::Local && likely.holds(address, 1)) return likely;
    return find_window(op, space, address);
  }
  // The block's own shared memory, or else the global memory that the op used last.
  WARPLAB_INLINE const Window& likely_window(const Op* op, Space space) const {
    return space == Space::Shared ? shared_window_ : global_windows_[cache(op).window];
  }

  // From here on, adds to this part of global memory go to `deferred_adds`, and any other access
  // ends that.
  void defer_adds(const Window& table, u32 word_bytes);

  // While this stays the same, so does every global window.
  u64 window_epoch() const { return window_epoch_; }

  // One thread's access to any space. `alignment` is a power of two. False after a fault.
  bool load(const Op* op, Space space, u64 address, unsigned thread, std::span<std::byte> into,
            u32 alignment);
  bool store(const Op* op, Space space, u64 address, unsigned thread,
             std::span<const std::byte> from, u32 alignment);
  // The window for one thread's access to memory other than local. Nothing after a fault.
  std::optional<Window> checked_window(const Op* op, Space space, AccessKind kind, u64 address,
                                       unsigned thread, u64 size, u32 alignment);

  // Tells the observer, once for each state space that the addresses lie in.
  WARPLAB_INLINE void report_access(const Op* op, Space space, AccessKind kind, u32 size,
                                    const ThreadSet& threads, const Addresses& addresses) const {
    if (observer == nullptr || threads.empty() || op->id < reported_until) return;
    const Access access{*op->instruction, kind, space, size, threads, addresses};
    space == Space::Generic ? report_generic_access(access) : observer->on_access(*this, access);
  }

  // Faults.

  // Ends the launch. Returns null, for the handler to return.
  const Op* fail(const Op* op, FaultKind kind, std::string what, unsigned thread, u64 address = 0);
  const lower::Location& location(const lower::Instruction& instruction) const {
    return View(*this).location(instruction);
  }

  const Kernel& kernel;
  const LaunchConfig& config;
  Environment& environment;
  Workspace& workspace;
  Observer* const observer;

  Block* block = nullptr;
  Group* group = nullptr;
  // While compiled code has some ops redone: the observer has heard of those before this Op::id.
  u32 reported_until = 0;
  std::optional<Fault> fault;
  bool made_progress = false;
  // See Launch::Worker::resume.
  i64 budget = 0;
  Dice dice;
  bool drifted = false;
  Detour detour;
  Prefetch last_prefetch;
  DeferredAdds deferred_adds;
  // How a block starts: after the kernel's prologue, once that has run.
  const Op* entry;
  std::vector<Value> entry_values;
  // Null unless the kernel has a Backend.
  std::unique_ptr<BackendWorker> backend;

 private:
  // Long enough that yielding, which can cost a warp its convergence, is rare in loops that do end.
  static constexpr i32 kBackwardBranchesPerTurn = 1 << 18;

  void begin_turn() {
    unbudgeted_fuel_ = kBackwardBranchesPerTurn;
    round_ = 0;
  }
  void take_fuel() {
    fuel_ = static_cast<i32>(std::min<i64>(unbudgeted_fuel_, budget));
    unbudgeted_fuel_ -= fuel_;
    budget -= fuel_ + 1;
  }
  void return_fuel() {
    budget += fuel_;
    unbudgeted_fuel_ += fuel_;
  }
  bool run_rounds();
  const Op* yield_at(const Op* target);
  Addresses varying_addresses(const Operand& source) const;
  void report_generic_access(const Access& access) const;
  Window find_window(const Op* op, Space space, u64 address);
  Window find_global_window(const Op* op, u64 address);
  void forget_global_windows();
  void stop_deferring_at(u64 address, u64 size);
  Window shared_window_of(const Block& owner, u64 first_address) const;
  bool check_local(const Op* op, AccessKind kind, u64 address, unsigned thread, u64 size,
                   u32 alignment);
  void fail_access(const Op* op, Place place, AccessKind kind, unsigned thread, u64 size,
                   u32 alignment);

  Value* values_ = nullptr;
  u32 first_slot_ = 0;
  Slots frame_;
  // A group that branches here or beyond must let an earlier one run.
  const Op* limit_ = nullptr;
  // Backward branches left before the running block yields: those that the budget covers, and the
  // rest.
  i32 fuel_ = 0;
  i32 unbudgeted_fuel_ = 0;
  int round_ = 0;
  u64 events_before_round_ = 0;
  // Where the running group goes on, if it stopped for want of budget.
  const Op* stopped_at_ = nullptr;
  OpCache* caches_;
  std::size_t scratch_stride_;
  std::byte* scratch_;

  const memory::AddressSpace& memory_;
  u64 window_epoch_ = 0;
  Window shared_window_;
  // Those not in use are empty.
  std::array<Window, 64> global_windows_;
  // Keeps the memory of those in use alive.
  std::vector<std::shared_ptr<const memory::Mapping>> mappings_;
};

// The size of the buffer behind a block's shared memory.
u32 shared_extent(const Kernel& kernel, const LaunchConfig& config);

}  // namespace warplab::exec
