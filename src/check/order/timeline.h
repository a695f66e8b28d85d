#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "check/host.h"
#include "check/order/chain_clock.h"
#include "support/dim3.h"

namespace warplab::check {

// One clock for the whole device. It advances whenever threads synchronise or another block runs.
using Tick = u64;

// A launch, a copy or any other work of a stream.
struct Operation {
  u64 id = 0;
  u32 device = 0;
  // The operation that launched this one, or 0.
  u64 parent = 0;
  std::vector<u64> after;
  HostSite site = 0;
  // The kernel, or the call that queued it.
  std::string name;
  bool is_kernel = false;
  Dim3 grid;
  Dim3 block;

  // The kernel ahead of it in its stream, if it may start before that has ended; otherwise 0.
  u64 overlaps = 0;

  // A copy from pageable memory, whose call returns before it is done.
  bool staged = false;
  // A thread has used the result of an atomic, as it would to claim a place in a list.
  bool claims_places = false;
  // The host may learn of its progress by polling, without a call.
  bool signals_host = false;

  // The rest is set by the Timeline. Operations lie on chains, each of which is wholly ordered.
  Tick start = 0;
  bool finished = false;
  u32 chain = 0;
  u64 position = 0;
  // What is done when this starts, and when its children are done too.
  ChainClock clock;
  ChainClock final_clock;
  // The addresses of the allocations that it has used.
  std::vector<u64> allocations;

  bool precedes(const Operation& later) const { return position <= later.clock[chain]; }
};

using OperationPtr = std::shared_ptr<Operation>;

// A stretch of ticks in which one block ran.
struct Turn {
  Tick start = 0;
  OperationPtr launch;
  u64 block = 0;
  // Differs between any two blocks, of any launches.
  u64 serial = 0;
};

// What streams, events and waits guarantee about the order of operations, and who ran when.
class Timeline {
 public:
  // Beyond so many, the host is taken to have waited for the oldest.
  static constexpr std::size_t kMostOperations = std::size_t{1} << 15;

  Tick now() const { return now_; }
  Tick advance() { return ++now_; }
  void advance_to(Tick later) { now_ = later; }

  void submit(Operation operation);
  // Null once the host has waited for it.
  OperationPtr find(u64 id) const;
  OperationPtr start(u64 id);
  void finish(u64 id);
  void host_waited(std::span<const u64> ids);
  bool host_knows(const Operation& operation) const {
    return operation.position != 0 && operation.position <= host_clock_[operation.chain];
  }
  // The allocations of the operations that have finished or been waited for since the last time.
  std::vector<u64> take_changed() { return std::exchange(changed_, {}); }
  bool orders(const Operation& earlier, const Operation& later) const {
    return earlier.precedes(later) || host_knows(earlier);
  }
  bool follows_everything(const Operation& operation) const;

  // Returns the turn's first tick.
  Tick begin_turn(const OperationPtr& launch, u64 block, u64 serial);
  std::vector<Turn> turns_since(Tick tick) const;
  // Gives a launch those of another, which ended at `end`, so many ticks later.
  void repeat_turns(std::span<const Turn> turns, const OperationPtr& launch, Tick delay, Tick end);
  u64 running_serial() const { return turns_.empty() ? 0 : turns_.back().serial; }
  // Null if the host has waited for that turn's launch, which then precedes all that is to come.
  const Turn* turn_at(Tick tick) const;

 private:
  struct Chain {
    u64 length = 0;
    // Those that the host has not waited for.
    std::list<OperationPtr> pending;
  };

  u32 chain_for(const ChainClock& clock, std::span<const OperationPtr> predecessors);

  Tick now_ = 1;
  std::map<u64, OperationPtr> operations_;
  std::vector<Chain> chains_;
  // Those with operations pending, and the rest.
  std::set<u32> busy_chains_;
  std::set<u32> idle_chains_;
  ChainClock host_clock_;
  std::vector<u64> changed_;
  std::deque<Turn> turns_;
};

}  // namespace warplab::check
