#include "check/order/timeline.h"

#include <algorithm>
#include <utility>

namespace warplab::check {
namespace {

void join(std::vector<u64>& into, const std::vector<u64>& other) {
  into.resize(std::max(into.size(), other.size()));
  for (std::size_t chain = 0; chain < other.size(); ++chain) {
    into[chain] = std::max(into[chain], other[chain]);
  }
}

}  // namespace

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
  std::vector<u64>& clock = operation->clock;
  clock = host_clock_;
  for (const u64 earlier : std::exchange(operation->after, {})) {
    if (const OperationPtr known = find(earlier)) join(clock, known->final_clock);
  }
  if (const OperationPtr parent = find(operation->parent)) join(clock, parent->clock);

  // It extends the first chain that it wholly follows, so chains are about as many as streams.
  clock.resize(chains_.size());
  u32 chain = 0;
  while (chain < chains_.size() && clock[chain] < chains_[chain].length) ++chain;
  if (chain == chains_.size()) {
    chains_.emplace_back();
    clock.push_back(0);
  }
  operation->chain = chain;
  operation->position = clock[chain] = ++chains_[chain].length;
  operation->final_clock = clock;
  operation->start = advance();
  chains_[chain].pending.push_back(operation);
  return operation;
}

void Timeline::finish(u64 id) {
  const OperationPtr operation = find(id);
  if (!operation) return;
  operation->finished = true;
  if (const OperationPtr parent = find(operation->parent)) {
    join(parent->final_clock, operation->final_clock);
  }
  if (operation->signals_host) host_waited(id);
  if (operations_.size() > kMostOperations) forget_oldest();
}

// A program that never waits must not fill the memory. Races with what is forgotten go unseen.
void Timeline::forget_oldest() {
  const Operation* oldest = nullptr;
  for (const Chain& chain : chains_) {
    if (chain.pending.empty() || !chain.pending.front()->finished) continue;
    const Operation& first = *chain.pending.front();
    if (oldest == nullptr || first.start < oldest->start) oldest = &first;
  }
  if (oldest != nullptr) host_waited(oldest->id);
}

void Timeline::host_waited(u64 id) {
  const OperationPtr operation = find(id);
  if (!operation) return;
  join(host_clock_, operation->final_clock);
  for (Chain& chain : chains_) {
    for (; !chain.pending.empty() && host_knows(*chain.pending.front());
         chain.pending.pop_front()) {
      operations_.erase(chain.pending.front()->id);
    }
  }
  while (!turns_.empty() && host_knows(*turns_.front().launch)) turns_.pop_front();
}

bool Timeline::follows_everything(const Operation& operation) const {
  return std::ranges::all_of(chains_, [&](const Chain& chain) {
    return chain.pending.empty() || chain.pending.back()->precedes(operation);
  });
}

Tick Timeline::begin_turn(const OperationPtr& launch, u64 block, u64 serial) {
  // Races with forgotten turns go unseen.
  constexpr std::size_t kMostTurns = std::size_t{1} << 22;
  if (turns_.size() == kMostTurns) turns_.pop_front();
  turns_.push_back({advance(), launch, block, serial});
  return now_;
}

const Turn* Timeline::turn_at(Tick tick) const {
  const auto after = std::ranges::upper_bound(turns_, tick, {}, &Turn::start);
  return after == turns_.begin() ? nullptr : &*std::prev(after);
}

}  // namespace warplab::check
