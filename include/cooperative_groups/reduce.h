// Reductions over a tile or a coalesced group.
#pragma once

#include "cooperative_groups.h"

namespace cooperative_groups {

#define WARPLAB_COMBINER(name, result)                             \
  template <class T>                                               \
  struct name {                                                    \
    WARPLAB_DEVICE T operator()(T a, T b) const { return result; } \
  };
WARPLAB_COMBINER(plus, a + b)
WARPLAB_COMBINER(less, b < a ? b : a)
WARPLAB_COMBINER(greater, a < b ? b : a)
WARPLAB_COMBINER(bit_and, (a & b))
WARPLAB_COMBINER(bit_or, a | b)
WARPLAB_COMBINER(bit_xor, a ^ b)
#undef WARPLAB_COMBINER

template <unsigned kSize, class Parent, class T, class Combine>
WARPLAB_DEVICE T reduce(const thread_block_tile<kSize, Parent>& tile, T value, Combine combine) {
  if constexpr (kSize > 32) {
    value = reduce(thread_block_tile<32>(0, 1), value, combine);
    return tile.combine_warps(value, 0, kSize / 32, combine);
  } else {
#pragma unroll
    for (unsigned distance = kSize / 2; distance > 0; distance /= 2)
      value = combine(value, tile.shfl_xor(value, distance));
    return value;
  }
}

template <class T, class Combine>
WARPLAB_DEVICE T reduce(const coalesced_group& group, T value, Combine combine) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T later = group.shfl_down(value, distance);
    if (group.thread_rank() + distance < group.size()) value = combine(value, later);
  }
  return group.shfl(value, 0);
}

}  // namespace cooperative_groups
