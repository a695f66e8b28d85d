#pragma once

#include <array>
#include <vector>

#include "profile/footprint.h"

namespace warplab::profile {

// Index arithmetic gives the same few patterns in every block, so each is costed once.
class KnownFootprints {
 public:
  // Patterns last only as long as a launch.
  void start_launch() { forget(); }
  // Valid until the next call.
  const Footprint& of(const MachineAccess& made);

 private:
  struct Key {
    const exec::Pattern* pattern = nullptr;
    // The width, the kind, and the bits of the base that matter.
    u64 form = 0;

    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    exec::ThreadSet threads;
    Footprint footprint;
  };

  static constexpr unsigned kBucketBits = 13;
  static constexpr unsigned kMostProbes = 6;
  static constexpr u64 kMixer = 0x9e37'79b9'7f4a'7c15;

  static Key key_of(const MachineAccess& made);
  static u64 first_bucket(const Key& key, const exec::ThreadSet& threads);
  void forget();
  void join_repeats(std::vector<gpu::LineUse>& lines);

  // Only the first `used_` count. The others are kept for their memory.
  std::vector<Entry> entries_;
  u16 used_ = 0;
  // An open-addressed table of indices into `entries_`, plus 1. At most half is ever in use.
  std::array<u16, 1 << kBucketBits> buckets_{};
  Footprint irregular_;
  // For join_repeats: an open-addressed table of indices into the lines, plus 1.
  std::vector<u32> places_;
};

}  // namespace warplab::profile
