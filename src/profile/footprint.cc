#include "profile/footprint.h"

#include <algorithm>

namespace warplab::profile {
namespace {

using gpu::SharedOperation;

// Keeps the warps' local memory apart, and off each other's cache sets.
constexpr u64 kLocalLinesPerWarp = gpu::kMaxLocalBytesPerThread / 4 + 67;
// A compare-and-swap passes through the banks twice.
constexpr u32 kSwapWavefronts = 2;

// The address of every thread in a compare-and-swap loop, sorted.
using Contenders = std::vector<u64>;

Contenders contenders_of(const MachineAccess& made) {
  Contenders all;
  if (made.machine.atomic_form != AtomicForm::Looping) return all;
  made.access.threads.for_each(
      [&](unsigned thread) { all.push_back(made.access.addresses[thread]); });
  std::ranges::sort(all);
  return all;
}

// The rounds that a warp loses to the block's other warps, half of which get there first.
u32 rounds_lost(const gpu::WarpAccess& warp, const Contenders& all) {
  u32 most = 0;
  for (const unsigned lane : SetBits(warp.mask)) {
    const u64 address = warp.addresses[lane];
    u32 own = 0;
    for (const unsigned other : SetBits(warp.mask)) own += warp.addresses[other] == address;
    most = std::max<u32>(most, std::ranges::equal_range(all, address).size() - own);
  }
  return most / 2;
}

AccessCounts count_swap_loop(gpu::WarpAccess warp, u32 lost_rounds) {
  AccessCounts counts{
      .requests = lost_rounds,
      .cost = u64{lost_rounds} * kSwapWavefronts * divide_up(warp.bytes, gpu::kBankBytes),
      .retry_wavefronts = lost_rounds};
  while (warp.mask != 0) {
    ++counts.requests;
    counts.retry_wavefronts += gpu::shared_cost(warp, SharedOperation::Load).wavefronts;
    counts.cost += kSwapWavefronts * divide_up(warp.bytes, gpu::kBankBytes);
    // In each round one lane of each bank wins. 64-bit words go half a warp at a time.
    u64 taken = 0;
    for (const unsigned lane : SetBits(warp.mask)) {
      const unsigned pass = lane * warp.bytes / gpu::kLineBytes % 2;
      const u64 bank = u64{1} << (pass * gpu::kBanks + gpu::bank_of(warp.addresses[lane]));
      if ((taken & bank) == 0) warp.mask &= ~(1U << lane);
      taken |= bank;
    }
  }
  counts.ideal = counts.cost;
  counts.l1_cycles = counts.cost + counts.retry_wavefronts;
  return counts;
}

AccessCounts count_shared(const MachineAccess& made, const gpu::WarpAccess& warp,
                          const Contenders& contenders) {
  if (!contenders.empty()) return count_swap_loop(warp, rounds_lost(warp, contenders));
  const gpu::SharedCost cost = gpu::shared_cost(warp, made.shared_operation());
  return {.requests = 1,
          .cost = cost.wavefronts,
          .ideal = cost.ideal_wavefronts,
          .conflicts = cost.conflicts,
          .l1_cycles = cost.wavefronts};
}

AccessCounts count_global(const MachineAccess& made, const gpu::WarpAccess& warp,
                          std::vector<gpu::LineUse>& lines) {
  const gpu::LineList list(warp);
  const u64 origin = made.origin_line();
  for (auto use = lines.insert(lines.end(), list.lines().begin(), list.lines().end());
       use != lines.end(); ++use) {
    use->line -= origin;
  }
  const u32 sectors = list.sectors();
  const bool atomic = made.access.kind == AccessKind::Atomic;
  return {.requests = 1,
          .cost = sectors,
          .ideal = gpu::ideal_sectors(warp.mask, warp.bytes, sectors),
          .queued_cost = atomic ? gpu::count_atomic_sectors(warp) : sectors,
          .useful_bytes = std::min<u64>(u64{warp.bytes} * std::popcount(warp.mask),
                                        u64{sectors} * gpu::kSectorBytes),
          .lines = list.lines().size(),
          .l1_cycles = list.l1_cycles()};
}

// Texels lie in tiles and not in rows, so only the traffic beyond L1 is taken from their addresses.
AccessCounts count_texture(const MachineAccess& made, const gpu::WarpAccess& warp,
                           std::vector<gpu::LineUse>& lines) {
  AccessCounts counts = count_global(made, warp, lines);
  counts.ideal = counts.cost;
  counts.l1_cycles = 0;
  return counts;
}

AccessCounts count_local(const MachineAccess& made, gpu::WarpAccess warp, unsigned index,
                         std::vector<gpu::LineUse>& lines) {
  const u32 sectors = gpu::count_local_sectors(warp);
  const u32 words = divide_up(warp.bytes, 4);
  for (const unsigned lane : SetBits(warp.mask)) {
    warp.addresses[lane] = gpu::local_address(warp.addresses[lane], lane);
  }
  warp.bytes = 4;
  const gpu::LineList list(warp);
  const u64 shift = index * kLocalLinesPerWarp - made.origin_line();
  for (const gpu::LineUse& use : list.lines()) {
    for (u32 word = 0; word < words; ++word) lines.push_back({use.line + word + shift, use.words});
  }
  return {.requests = 1,
          .cost = sectors,
          .ideal = sectors,
          .queued_cost = sectors,
          .lines = list.lines().size() * words,
          .l1_cycles = u64{list.l1_cycles()} * words};
}

// Constant memory serves one address at a time.
AccessCounts count_constant(const gpu::WarpAccess& warp) {
  const u32 addresses = gpu::distinct_bytes(warp) / warp.bytes;
  return {.requests = 1, .l1_cycles = u64{addresses - 1} * gpu::kWavefrontCycles};
}

}  // namespace

void AccessCounts::add(const AccessCounts& other) {
  requests += other.requests;
  cost += other.cost;
  ideal += other.ideal;
  queued_cost += other.queued_cost;
  useful_bytes += other.useful_bytes;
  conflicts += other.conflicts;
  retry_wavefronts += other.retry_wavefronts;
  lines += other.lines;
  l1_cycles += other.l1_cycles;
}

void measure(const MachineAccess& made, Footprint& footprint) {
  footprint.counts = {};
  footprint.lines.clear();
  footprint.worst_excess = footprint.longest_cycles = 0;
  footprint.warps = std::popcount(made.access.threads.warp_mask());
  const Space space = made.access.space;
  const Contenders contenders = contenders_of(made);
  for (const unsigned index : made.access.threads.warps()) {
    const gpu::WarpAccess warp = made.of_warp(index);
    const AccessCounts counts =
        space == Space::Shared    ? count_shared(made, warp, contenders)
        : space == Space::Global  ? count_global(made, warp, footprint.lines)
        : space == Space::Local   ? count_local(made, warp, index, footprint.lines)
        : space == Space::Texture ? count_texture(made, warp, footprint.lines)
                                  : count_constant(warp);
    footprint.counts.add(counts);
    const u64 retrying =
        contenders.empty() ? 0 : counts.requests * gpu::kSwapRoundCycles / gpu::kWavefrontCycles;
    footprint.longest_cycles =
        std::max(footprint.longest_cycles, static_cast<u32>(counts.l1_cycles + retrying));
    const u64 excess = space == Space::Shared ? counts.conflicts : counts.cost - counts.ideal;
    if (excess > footprint.worst_excess) {
      footprint.worst_excess = static_cast<u32>(excess);
      footprint.worst_warp = index;
    }
  }
}

SharedOperation MachineAccess::shared_operation() const {
  if (access.kind == AccessKind::Atomic) {
    return machine.atomic_form == AtomicForm::Counting ? SharedOperation::Load
                                                       : SharedOperation::Atomic;
  }
  // Like a store's lanes, the rows of ldmatrix never pair up.
  const bool pairs = access.kind == AccessKind::Read && !machine.moves_matrix_rows;
  return pairs ? SharedOperation::Load : SharedOperation::Store;
}

gpu::WarpAccess MachineAccess::of_warp(unsigned warp) const {
  constexpr u32 kWidest = 16;
  gpu::WarpAccess lanes{.mask = access.threads.lanes(warp),
                        .bytes = std::bit_floor(std::clamp(bytes(), 1U, 2 * kWidest))};
  if (access.space == Space::Shared) lanes.bytes = std::min(lanes.bytes, kWidest);
  const bool combines = machine.atomic_form == AtomicForm::Combining;
  if (combines && access.addresses.is_uniform()) lanes.mask &= -lanes.mask;
  const exec::Addresses addresses = access.addresses;
  const auto fill = [&](unsigned lane) {
    lanes.addresses[lane] = addresses[warp * gpu::kWarpSize + lane];
  };
  if (lanes.mask == gpu::kAllLanes && !addresses.is_uniform()) {
    WARPLAB_VECTORIZE
    for (unsigned lane = 0; lane < gpu::kWarpSize; ++lane) fill(lane);
  } else {
    for (const unsigned lane : SetBits(lanes.mask)) fill(lane);
  }
  return lanes;
}

u64 MachineAccess::origin_line() const {
  const u64 base = access.addresses.base;
  if (access.space == Space::Local) return (base & access.addresses.mask) / 4;
  return base / gpu::kLineBytes;
}

report::AccessSample MachineAccess::sample(unsigned warp) const {
  const gpu::WarpAccess lanes = of_warp(warp);
  report::AccessSample found{.shared = access.space == Space::Shared,
                             .operation = static_cast<report::Operation>(access.kind),
                             .width = lanes.bytes};
  u64 lowest = ~u64{0};
  for (const unsigned lane : SetBits(lanes.mask)) lowest = std::min(lowest, lanes.addresses[lane]);
  for (const unsigned lane : SetBits(lanes.mask)) {
    found.addresses[lane] = lanes.addresses[lane] - lowest / gpu::kLineBytes * gpu::kLineBytes;
  }
  if (found.shared) {
    const gpu::SharedCost cost = gpu::shared_cost(lanes, shared_operation());
    found.cost = cost.wavefronts;
    found.ideal = cost.wavefronts - cost.conflicts;
    found.wavefronts = gpu::wavefront_of_each_lane(lanes, shared_operation());
  } else {
    found.cost = gpu::count_sectors(lanes);
    found.ideal = gpu::ideal_sectors(lanes.mask, lanes.bytes, found.cost);
  }
  return found;
}

}  // namespace warplab::profile
