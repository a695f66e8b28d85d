#include "exec/workspace.h"

#include <utility>

namespace warplab::exec {
namespace {

// An op's first few derivations are kept on trust, so that a single block profits too.
constexpr u32 kGuessesPerOp = 4;
constexpr std::size_t kSeenEntries = 2048;

}  // namespace

bool Workspace::is_worth_keeping(u64 hash, OpCache& cache) {
  if (is_full()) return false;
  if (cache.guesses < kGuessesPerOp) {
    ++cache.guesses;
    return true;
  }
  seen_.resize(kSeenEntries);
  const auto tag = static_cast<u32>(hash / kSeenEntries);
  return std::exchange(seen_[hash % kSeenEntries], tag) == tag;
}

u32 Workspace::remember(const Derivation& derivation, u64 hash, Value value) {
  derived_.push_back({derivation, value});
  while (buckets_[hash % kBuckets] != 0) ++hash;
  return buckets_[hash % kBuckets] = static_cast<u16>(derived_.size());
}

}  // namespace warplab::exec
