#include "gpu/banks.h"

#include <algorithm>
#include <optional>

namespace warplab::gpu {
namespace {

constexpr u32 kWavefrontBytes = kBanks * kBankBytes;

bool lanes_pair_up(const WarpAccess& access, u32 distance) {
  for (const unsigned lane : SetBits(access.mask)) {
    const u32 partner = lane ^ distance;
    const bool partner_active = (access.mask >> partner & 1) != 0;
    if (partner_active && access.addresses[partner] != access.addresses[lane]) return false;
  }
  return true;
}

// The distinct words that one group of lanes wants from each bank. An aligned wide access fills
// neighbouring banks in the same way as its first one, so only first words are queued.
class BankQueues {
 public:
  // Returns the word's place in its bank's queue.
  u32 add(u64 address, bool share_equal_words) {
    const u64 word = address / kBankBytes;
    const u32 bank = bank_of(address);
    auto& queue = words_[bank];
    for (u32 place = 0; share_equal_words && place < lengths_[bank]; ++place) {
      if (queue[place] == word) return place;
    }
    queue[lengths_[bank]] = word;
    return lengths_[bank]++;
  }

 private:
  std::array<u8, kBanks> lengths_{};
  std::array<std::array<u64, kWarpSize>, kBanks> words_;
};

// The longest queue when all lanes are served together. It does not branch on the addresses, which
// may be random. Nothing if two words that lie far apart were mistaken for each other.
std::optional<u32> count_ways(const WarpAccess& access, bool share_equal_words) {
  constexpr u32 kMarks = 1 << 14;
  // The last lane to want each word. Only marks that have been set are read.
  std::array<u8, kMarks> marks;
  const auto word_of = [&](u32 lane) { return access.addresses[lane] / kBankBytes; };
  for (const unsigned lane : SetBits(access.mask))
    marks[word_of(lane) % kMarks] = static_cast<u8>(lane);
  std::array<u8, kBanks> lengths{};
  u64 mistakes = 0;
  for (const unsigned lane : SetBits(access.mask)) {
    const u32 last = share_equal_words ? marks[word_of(lane) % kMarks] : lane;
    mistakes |= word_of(last) ^ word_of(lane);
    lengths[word_of(lane) % kBanks] += last == lane ? 1 : 0;
  }
  if (mistakes != 0) return std::nullopt;
  u8 longest = 0;
  for (const u8 length : lengths) longest = std::max(longest, length);
  return longest;
}

// Calls `served(lane, wavefront)` for each active lane.
template <class Served>
SharedCost serve(const WarpAccess& access, SharedOperation operation, Served served) {
  const u32 group_size = lanes_per_group(access, operation);
  SharedCost cost;
  for (u32 first = 0; first < kWarpSize; first += group_size) {
    const u32 lanes = access.mask & static_cast<u32>(low_bits(group_size) << first);
    if (lanes == 0) continue;
    BankQueues queues;
    u32 longest = 0;
    for (const unsigned lane : SetBits(lanes)) {
      const u32 place = queues.add(access.addresses[lane], operation != SharedOperation::Atomic);
      served(lane, cost.wavefronts + place);
      longest = std::max(longest, place + 1);
    }
    cost.wavefronts += longest;
    cost.conflicts += longest - 1;
    cost.ways = std::max(cost.ways, longest);
  }
  const u32 wanted = static_cast<u32>(std::popcount(access.mask)) * access.bytes;
  cost.ideal_wavefronts = std::min(cost.wavefronts, divide_up(wanted, kWavefrontBytes));
  return cost;
}

}  // namespace

u32 lanes_per_group(const WarpAccess& access, SharedOperation operation) {
  if (access.bytes <= kBankBytes) return kWarpSize;
  const bool paired =
      operation == SharedOperation::Load && (lanes_pair_up(access, 1) || lanes_pair_up(access, 2));
  return kWavefrontBytes / access.bytes * (paired ? 2 : 1);
}

SharedCost shared_cost(const WarpAccess& access, SharedOperation operation) {
  if (access.bytes <= kBankBytes && access.mask != 0) {
    if (const auto ways = count_ways(access, operation != SharedOperation::Atomic))
      return {.wavefronts = *ways, .conflicts = *ways - 1, .ideal_wavefronts = 1, .ways = *ways};
  }
  return serve(access, operation, [](u32, u32) {});
}

std::array<u32, kWarpSize> wavefront_of_each_lane(const WarpAccess& access,
                                                  SharedOperation operation) {
  std::array<u32, kWarpSize> wavefronts{};
  serve(access, operation, [&](u32 lane, u32 wavefront) { wavefronts[lane] = wavefront; });
  return wavefronts;
}

}  // namespace warplab::gpu
