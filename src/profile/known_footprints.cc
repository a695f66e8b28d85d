#include "profile/known_footprints.h"

namespace warplab::profile {

inline KnownFootprints::Key KnownFootprints::key_of(const MachineAccess& made) {
  const exec::Access& access = made.access;
  // Moving every lane by a word only renames the banks.
  const u64 period = access.space == ptx::Space::Global ? gpu::kLineBytes : gpu::kBankBytes;
  return {access.addresses.pattern, (access.addresses.base & (period - 1)) |
                                        u64{made.bytes()} << 8 |
                                        u64{static_cast<u8>(access.space)} << 40 |
                                        u64{static_cast<u8>(made.shared_operation())} << 48 |
                                        u64{static_cast<u8>(made.machine.atomic_form)} << 56};
}

inline u64 KnownFootprints::first_bucket(const Key& key, const exec::ThreadSet& threads) {
  const u64 outline = u64{threads.warp_mask()} << 32 | threads.lanes(*threads.warps());
  const u64 hash = reinterpret_cast<std::uintptr_t>(key.pattern) * kMixer +
                   (key.form ^ key.form >> 35) * (kMixer * kMixer) +
                   (outline ^ outline >> 29) * (kMixer * kMixer * kMixer);
  return hash >> (64 - kBucketBits);
}

void KnownFootprints::forget() {
  used_ = 0;
  buckets_.fill(0);
}

// Compiled code knows fewer patterns than the interpreter, so an access must cost the same without
// its own. Sorting a gather's lines would be dear.
void KnownFootprints::join_repeats(std::vector<gpu::LineUse>& lines) {
  const unsigned bits = std::bit_width(lines.size()) + 2;
  places_.assign(std::size_t{1} << bits, 0);
  u32 kept = 0;
  for (const gpu::LineUse use : lines) {
    u64 slot = use.line * kMixer >> (64 - bits);
    while (places_[slot] != 0 && lines[places_[slot] - 1].line != use.line)
      slot = (slot + 1) & (places_.size() - 1);
    if (places_[slot] != 0) {
      lines[places_[slot] - 1].words |= use.words;
    } else {
      lines[kept] = use;
      places_[slot] = ++kept;
    }
  }
  lines.resize(kept);
}

const Footprint& KnownFootprints::of(const MachineAccess& made) {
  const exec::Access& access = made.access;
  if (access.addresses.pattern == nullptr && !access.addresses.is_uniform()) {
    measure(made, irregular_);
    join_repeats(irregular_.lines);
    return irregular_;
  }
  const Key key = key_of(made);
  if (used_ == buckets_.size() / 2) forget();
  u64 bucket = first_bucket(key, access.threads);
  for (unsigned probes = 0; buckets_[bucket] != 0; bucket = (bucket + 1) % buckets_.size()) {
    const Entry& entry = entries_[buckets_[bucket] - 1];
    if (entry.key == key && entry.threads == access.threads) return entry.footprint;
    // Sets that depend on the data can be many, and all have one hash.
    if (++probes == kMostProbes) break;
  }
  if (buckets_[bucket] == 0) {
    if (used_ == entries_.size()) entries_.emplace_back();
    buckets_[bucket] = ++used_;
  }
  Entry& entry = entries_[buckets_[bucket] - 1];
  entry.key = key;
  entry.threads = access.threads;
  measure(made, entry.footprint);
  join_repeats(entry.footprint.lines);
  return entry.footprint;
}

}  // namespace warplab::profile
