#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "check/order/timeline.h"

namespace warplab::check {

// One thread at one moment.
struct Moment {
  // Its block's Turn::serial.
  u64 block = 0;
  unsigned thread = 0;
  Tick tick = 0;
};

// The ticks before which accesses are ordered: with threads of the same block, and with all others.
struct Reach {
  Tick block = 0;
  Tick device = 0;

  void extend(Reach other) {
    block = std::max(block, other.block);
    device = std::max(device, other.device);
  }
  Reach before(Tick tick) const { return {std::min(block, tick), std::min(device, tick)}; }
};

// How surely a thread must know of a signal. A plain read may be served from a cache or moved up,
// unless the thread has acquired. Other accesses cannot overtake the read that they depend on.
enum class Need : u8 { Seen, Ticket, Acquired };

// "I have seen what this signal carried at this tick."
struct Link {
  u32 signal = 0;
  Tick tick = 0;
  // The same where it was not polled for, and where an acquire or a fence has followed.
  Tick ticket = 0;
  Reach acquired;

  Link acquired_in_full() const { return {signal, tick, tick, {tick, tick}}; }
  Tick known(Need need, bool in_block) const {
    if (need == Need::Seen) return tick;
    return std::max(need == Need::Ticket ? ticket : 0, in_block ? acquired.block : acquired.device);
  }
};

class Links {
 public:
  void add(Link link);
  void fence(Reach reach) {
    for (Link& link : links_) link.acquired.extend(reach.before(link.tick));
  }
  void extend(const Links& others) {
    for (const Link link : others.links_) add(link);
  }
  void clear() { links_.clear(); }
  std::span<const Link> all() const { return links_; }

 private:
  std::vector<Link> links_;
};

// Flags, locks and barriers through which threads order their accesses. Vector clocks over a
// million threads would be too large, so each signal notes who released what into it, and a query
// walks back along links. Where a limit is reached, accesses count as ordered.
class Signals {
 public:
  using Key = u64;
  struct Signal {
    // By a block and one of its threads, one of its warps or all of it.
    std::unordered_map<u64, Reach> released;
    // What the releasing threads had themselves seen.
    Links links;
    u64 visited_by = 0;
  };

  static unsigned whole_warp(unsigned warp) { return kFirstWarp + warp; }
  static constexpr unsigned kWholeBlock = 2047;
  // A link to it covers every earlier access.
  static constexpr u32 kEverything = ~u32{0};

  bool empty() const { return signals_.empty(); }
  void clear() { *this = {}; }

  // Null when there is no more room.
  Signal* open(Key key);
  void release(Signal& signal, u64 block, unsigned who, Reach reach);
  std::optional<Link> acquire(Key key, Tick now) const;

  // Whether a thread of block `reader` that holds these links comes after `earlier`.
  bool orders(const Moment& earlier, u64 reader, std::span<const Link> links, Need need);

 private:
  static constexpr unsigned kFirstWarp = 1024;

  bool is_full() const;

  std::unordered_map<Key, u32> numbers_;
  std::deque<Signal> signals_;
  u64 entries_ = 0;
  u64 queries_ = 0;
  std::vector<Link> pending_;
};

}  // namespace warplab::check
