#pragma once

#include "debug/symbols/symbols.h"
#include "exec/observer.h"

namespace warplab::debug {

using exec::Space;
using exec::ThreadSet;

inline bool has_thread(const ThreadSet& threads, unsigned thread) {
  return (threads.lanes(thread / exec::kWarpSize) >> thread % exec::kWarpSize & 1) != 0;
}

inline ThreadSet only_thread(unsigned thread) {
  ThreadSet alone;
  alone.add_thread(thread);
  return alone;
}

// What the debugger keeps of a lowered kernel, which it may outlive.
struct KernelMap {
  KernelMap(const exec::Kernel& kernel, std::shared_ptr<const lower::Image> linked,
            const Symbols& symbols);

  // The generic address of a PTX variable, for a function whose frame starts at `frame`.
  std::optional<u64> address_of(const Home& home, const std::string& function, u32 frame) const;

  std::shared_ptr<const lower::Image> image;
  lower::KernelInfo info;
  lower::SharedLayout shared;
  std::map<std::string, std::vector<lower::LocalVariable>> locals;
  // By Instruction::id, where a call from the user's code returns to.
  std::unordered_map<u32, const Point*> returns;
};

struct LaunchRun {
  std::string name;
  std::shared_ptr<const KernelMap> kernel;
  exec::LaunchConfig config;
  const memory::AddressSpace* memory = nullptr;
};

// One call of one of the user's functions that are in the PTX.
struct Frame {
  const Point* point = nullptr;
  u32 local_base = 0;
};

// Outermost first.
using Stack = std::span<const Frame>;

// A block that has started. Its memory is the executor's, and a copy once it has ended.
class BlockRun : public std::enable_shared_from_this<BlockRun> {
 public:
  BlockRun(std::shared_ptr<const LaunchRun> of, const exec::Block& live, u64 event = 0)
      : launch(std::move(of)),
        index(live.index),
        first_event(event),
        last_event(event),
        live_(&live) {}

  unsigned threads() const { return static_cast<unsigned>(launch->config.block.volume()); }
  bool is_live() const { return live_ != nullptr; }

  // From an address to the end of the allocation or array that holds it. Empty if none does.
  std::span<std::byte> memory_at(Space space, u64 address) const;
  // Local memory is interleaved: these are all threads' words from `address` up to `end`.
  std::span<std::byte> local_rows(u64 address, u64 end) const;
  // Null beyond the stack. Only the rest of its word follows it.
  std::byte* local_byte(u64 address, unsigned thread) const;

  std::size_t bytes_to_keep() const;
  void end(std::byte* room);

  const std::shared_ptr<const LaunchRun> launch;
  const Dim3 index;
  u32 local_top = 0;
  // The numbers of its first event and its latest.
  const u64 first_event;
  u64 last_event;
  // What the events that have been forgotten said of its threads.
  ThreadSet long_gone;
  std::vector<std::vector<Frame>> old_stacks;

 private:
  std::size_t row_bytes() const { return round_up(threads(), exec::kWarpSize) * std::size_t{4}; }
  std::size_t shared_bytes() const;

  const exec::Block* live_;
  // Shared memory, packed, and then local memory.
  std::byte* kept_ = nullptr;
};

}  // namespace warplab::debug
