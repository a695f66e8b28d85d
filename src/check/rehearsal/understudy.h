#pragma once

#include "check/kernel/launch_checker.h"
#include "exec/memory/postponed_updates.h"
#include "exec/memory/undo_log.h"

namespace warplab::check {

// One worker of a Rehearsal. It checks what is a block's own, such as its shared memory, in a
// device state of its own, and only notes the accesses to global memory.
class Understudy final : public GlobalMemoryWatcher {
 public:
  struct Summary {
    Span read;
    Span read_through_cache;
    Span written;
    // These two outlast the round.
    bool has_atomics = false;
    bool has_others = false;
  };
  // Its accesses to one allocation, with the launch's own sites and shapes. An entry's turn is the
  // number of its block, and its ticks count from that block's start.
  struct Notes : Summary {
    Visit* visit = nullptr;
    AccessLog log;
  };

  Understudy(LaunchState& launch, DeviceState& own, const memory::AddressSpace& memory)
      : undo(memory), launch_(launch), own_(own) {}

  // Runs its share of a round.
  void work(exec::Launch& run, const exec::Kernel& kernel, const exec::LaunchConfig& config);
  void forget_round();
  u64 bytes() const;

  void on_block_start() override;
  void on_block_end() override;
  void on_access(const exec::Access& access, const Site& site, Span span, bool whole_block,
                 bool is_plain) override;
  bool postpones(exec::Context& context, const exec::Op& op, exec::AtomicUpdate update) override;

  std::deque<Notes> notes;
  // Each block that has ended, and how many ticks it took.
  std::vector<std::pair<u64, Tick>> ended;
  exec::UndoLog undo;
  exec::PostponedUpdates updates;
  // Something has happened that the launch's own checker must see.
  bool has_given_up = false;
  bool has_barriers = false;

 private:
  // What an instruction's latest access has come to.
  struct Known {
    const Site* own_site = nullptr;
    SiteId site = 0;
    const Shape* own_shape = nullptr;
    const Shape* shape = nullptr;
    Notes* notes = nullptr;
    // The addresses of that allocation.
    Span within;
  };

  void give_up();
  bool note(const exec::Access& access, const Site& facts, Span span, bool whole_block);
  Notes* notes_at(u64 address);

  LaunchState& launch_;
  DeviceState& own_;
  exec::Launch* run_ = nullptr;
  LaunchState* state_ = nullptr;
  bool is_in_block_ = false;
  // The access at hand is an atomic one to global memory.
  bool awaits_update_ = false;
  u64 accesses_ = 0;
  // By Instruction::id.
  std::vector<Known> known_;
};

}  // namespace warplab::check
