// Prefix sums over a tile or a coalesced group.
#pragma once

#include "cooperative_groups/reduce.h"

namespace cooperative_groups {

template <class Group, class T, class Combine = plus<T>>
WARPLAB_DEVICE T inclusive_scan(const Group& group, T value, Combine combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(earlier, value);
  }
  return value;
}

template <class Group, class T, class Combine = plus<T>>
WARPLAB_DEVICE T exclusive_scan(const Group& group, T value, Combine combine = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}

// In a tile of several warps, each scans its own lanes and adds what the warps before it hold.
template <unsigned kSize, class Parent, class T, class Combine = plus<T>>
WARPLAB_DEVICE T inclusive_scan(const thread_block_tile<kSize, Parent, true>& tile, T value,
                                Combine combine = {}) {
  const unsigned warps_before = tile.thread_rank() / 32;
  value = inclusive_scan(thread_block_tile<32>(0, 1), value, combine);
  const T before = tile.combine_warps(value, 31, warps_before, combine);
  return warps_before == 0 ? value : combine(before, value);
}

template <unsigned kSize, class Parent, class T, class Combine = plus<T>>
WARPLAB_DEVICE T exclusive_scan(const thread_block_tile<kSize, Parent, true>& tile, T value,
                                Combine combine = {}) {
  const thread_block_tile<32> warp(0, 1);
  const unsigned warps_before = tile.thread_rank() / 32;
  value = inclusive_scan(warp, value, combine);
  const T before = tile.combine_warps(value, 31, warps_before, combine);
  const T in_warp = warp.shfl_up(value, 1);
  if (warp.thread_rank() == 0) return warps_before == 0 ? T{} : before;
  return warps_before == 0 ? in_warp : combine(before, in_warp);
}

}  // namespace cooperative_groups
