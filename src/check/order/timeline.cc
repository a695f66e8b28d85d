#include "check/order/timeline.h"

#include <algorithm>

namespace warplab::check {

void Timeline::submit(Operation operation) {
  if (const OperationPtr parent = find(operation.parent)) operation.site = parent->site;
  const u64 id = operation.id;
  operations_[id] = std::make_shared<Operation>(std::move(operation));
}

OperationPtr Timeline::find(u64 id) const {
  const auto found = operations_.find(id);
  return found == operations_.end() ? nullptr : found->second;
}

OperationPtr Timeline::start(u64 id) {
  OperationPtr operation = find(id);
  std::vector<OperationPtr> predecessors;
  std::vector<ChainClock> clocks{host_clock_};
  for (const u64 earlier : std::exchange(operation->after, {})) {
    if (OperationPtr known = find(earlier)) {
      clocks.push_back(known->final_clock);
      predecessors.push_back(std::move(known));
    }
  }
  if (OperationPtr parent = find(operation->parent)) {
    clocks.push_back(parent->clock);
    predecessors.push_back(std::move(parent));
  }

  const ChainClock clock = ChainClock::join(clocks);
  const u32 chain = operation->chain = chain_for(clock, predecessors);
  operation->position = ++chains_[chain].length;
  operation->final_clock = operation->clock = clock.with(chain, operation->position);
  operation->start = advance();
  chains_[chain].pending.push_back(operation);
  return operation;
}

// An operation extends a chain that it wholly follows, so chains are about as many as streams.
u32 Timeline::chain_for(const ChainClock& clock, std::span<const OperationPtr> predecessors) {
  for (const OperationPtr& earlier : predecessors) {
    if (clock[earlier->chain] == chains_[earlier->chain].length) return earlier->chain;
  }
  if (idle_chains_.empty()) {
    idle_chains_.insert(static_cast<u32>(chains_.size()));
    chains_.emplace_back();
  }
  return *busy_chains_.insert(idle_chains_.extract(idle_chains_.begin())).position;
}

void Timeline::finish(u64 id) {
  const OperationPtr operation = find(id);
  if (!operation) return;
  operation->finished = true;
  changed_.insert(changed_.end(), operation->allocations.begin(), operation->allocations.end());
  if (const OperationPtr parent = find(operation->parent)) {
    parent->final_clock = ChainClock::join(std::array{parent->final_clock, operation->final_clock});
  }
  if (operation->signals_host) host_waited({&id, 1});
  if (operations_.size() <= kMostOperations) return;
  // A program that never waits must not fill the memory. Races with what is forgotten go unseen.
  const auto oldest =
      std::ranges::find_if(operations_, [](const auto& entry) { return entry.second->finished; });
  if (oldest != operations_.end()) host_waited(std::array{oldest->first});
}

void Timeline::host_waited(std::span<const u64> ids) {
  std::vector<ChainClock> clocks{host_clock_};
  for (const u64 id : ids) {
    if (const OperationPtr operation = find(id)) clocks.push_back(operation->final_clock);
  }
  const ChainClock before = std::exchange(host_clock_, ChainClock::join(clocks));
  host_clock_.for_each_change(before, [&](u32 chain) {
    std::list<OperationPtr>& pending = chains_[chain].pending;
    for (; !pending.empty() && host_knows(*pending.front()); pending.pop_front()) {
      const std::vector<u64>& used = pending.front()->allocations;
      changed_.insert(changed_.end(), used.begin(), used.end());
      operations_.erase(pending.front()->id);
    }
    if (pending.empty()) idle_chains_.insert(busy_chains_.extract(chain));
  });
  while (!turns_.empty() && host_knows(*turns_.front().launch)) turns_.pop_front();
}

bool Timeline::follows_everything(const Operation& operation) const {
  return std::ranges::all_of(
      busy_chains_, [&](u32 chain) { return chains_[chain].pending.back()->precedes(operation); });
}

Tick Timeline::begin_turn(const OperationPtr& launch, u64 block, u64 serial) {
  // Races with forgotten turns go unseen.
  constexpr std::size_t kMostTurns = std::size_t{1} << 22;
  if (turns_.size() == kMostTurns) turns_.pop_front();
  turns_.push_back({advance(), launch, block, serial});
  return now_;
}

std::vector<Turn> Timeline::turns_since(Tick tick) const {
  return {std::ranges::lower_bound(turns_, tick, {}, &Turn::start), turns_.end()};
}

void Timeline::repeat_turns(std::span<const Turn> turns, const OperationPtr& launch, Tick delay,
                            Tick end) {
  for (const Turn& turn : turns) {
    now_ = turn.start + delay - 1;
    begin_turn(launch, turn.block, turn.serial);
  }
  now_ = end + delay;
}

const Turn* Timeline::turn_at(Tick tick) const {
  const auto after = std::ranges::upper_bound(turns_, tick, {}, &Turn::start);
  return after == turns_.begin() ? nullptr : &*std::prev(after);
}

}  // namespace warplab::check
