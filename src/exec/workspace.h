#pragma once

#include "exec/block.h"

namespace warplab::exec {

// What identifies a pattern computation: an op, or null for a linear one, and its sources.
struct Derivation {
  static constexpr std::size_t kMaxSources = 4;

  const Op* op = nullptr;
  std::array<Value, kMaxSources> sources{};

  bool operator==(const Derivation&) const = default;
};

// What one worker remembers about one op.
struct OpCache {
  // The latest `a * factor + b` on patterns.
  const Pattern* a = nullptr;
  const Pattern* b = nullptr;
  u64 factor = 0;
  Value result;
  // How many patterns it has computed without knowing that they would be needed again.
  u32 guesses = 0;
  // Its latest derivation, plus 1.
  u32 derived = 0;
  // Which of the worker's global windows it used last.
  u32 window = 0;
  // What it read last, if it polls.
  u64 polled = 0;
  // The base of its latest affine access, and how far that had moved.
  u64 last_base = 0;
  u64 last_step = 0;
};

// One worker's memory for running one kernel with one shape of block.
class Workspace {
 public:
  Workspace(Dim3 shape, std::size_t ops)
      : patterns(static_cast<unsigned>(shape.volume())), caches(ops), shape_(shape) {}

  Dim3 shape() const { return shape_; }
  unsigned threads() const { return static_cast<unsigned>(shape_.volume()); }

  // The value that `derivation` gives, from `compute(thread)` the first time. It is varying where a
  // pattern does not seem worth its cost: that is, until the same derivation is seen again.
  template <class Compute>
  Value derive(const Derivation& derivation, OpCache& cache, unsigned bits, Compute compute) {
    const u64 hash = hash_of(derivation);
    u32 known = find(derivation, hash);
    if (known == 0 && !is_worth_keeping(hash, cache)) return Value::varying();
    if (known == 0) known = remember(derivation, hash, tabulate(bits, compute));
    if (cache.derived != 0) derived_[cache.derived - 1].follower = known;
    cache.derived = known;
    return derived_[known - 1].value;
  }

  // An op's derivations come in the same order in every block. This is the next, if `is_wanted`.
  template <class IsWanted>
  const Value* predict(OpCache& cache, IsWanted is_wanted) {
    const u32 next = cache.derived == 0 ? 0 : derived_[cache.derived - 1].follower;
    if (next == 0 || !is_wanted(derived_[next - 1].derivation)) return nullptr;
    cache.derived = next;
    return &derived_[next - 1].value;
  }

  template <class Compute>
  Value tabulate(unsigned bits, Compute compute) {
    std::vector<u64> values(threads());
    for (unsigned thread = 0; thread < values.size(); ++thread) values[thread] = compute(thread);
    return patterns.intern(values, bits);
  }

  bool is_full() const { return patterns.is_full() || derived_.size() >= kBuckets / 2; }

  PatternPool patterns;
  std::vector<OpCache> caches;
  Buffer scratch;
  // What the kernel's Backend keeps from one launch to the next.
  std::shared_ptr<void> backend_notes;
  // Finished, and ready to be used again.
  std::unique_ptr<Cluster> spare_cluster;

 private:
  struct Derived {
    Derivation derivation;
    Value value;
    // What its op derived next, plus 1.
    u32 follower = 0;
  };
  static constexpr std::size_t kBuckets = 8192;

  static u64 hash_of(const Derivation& derivation) {
    constexpr u64 kOdd = 0x9e3779b97f4a7c15;
    u64 hash = reinterpret_cast<std::uintptr_t>(derivation.op);
    u64 weight = kOdd;
    for (const Value& source : derivation.sources) {
      hash +=
          (source.base + (u64{reinterpret_cast<std::uintptr_t>(source.pattern)} << 16)) * weight;
      weight *= kOdd;
    }
    return (hash ^ hash >> 29) * kOdd >> 32;
  }

  // These two give an index into `derived_` plus 1, or 0 for none.
  u32 find(const Derivation& derivation, u64 hash) const {
    while (buckets_[hash % kBuckets] != 0 &&
           derived_[buckets_[hash % kBuckets] - 1].derivation != derivation)
      ++hash;
    return buckets_[hash % kBuckets];
  }
  u32 remember(const Derivation& derivation, u64 hash, Value value);
  bool is_worth_keeping(u64 hash, OpCache& cache);

  Dim3 shape_;
  std::vector<Derived> derived_;
  // An open-addressed table of indices into `derived_`, plus 1. At most half is ever in use.
  std::array<u16, kBuckets> buckets_{};
  // The hashes of derivations met lately.
  std::vector<u32> seen_;
};

}  // namespace warplab::exec
