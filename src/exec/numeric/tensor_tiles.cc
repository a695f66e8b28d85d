#include "exec/numeric/tensor_tiles.h"

#include <algorithm>
#include <cstring>

#include "exec/numeric/half.h"
#include "exec/numeric/tensor_core.h"

namespace warplab::exec::numeric {
namespace {

// The compiler splits these where the CPU's vectors are shorter. No function takes or returns one,
// since that would depend on the instruction set.
using WideFloats [[gnu::vector_size(64), gnu::may_alias, gnu::aligned(4)]] = float;
using WideWords [[gnu::vector_size(64), gnu::may_alias, gnu::aligned(4)]] = i32;
using WidePairs [[gnu::vector_size(64), gnu::may_alias, gnu::aligned(4)]] = i16;
using QuadWords [[gnu::vector_size(16), gnu::may_alias, gnu::aligned(4)]] = i32;
constexpr std::size_t kWide = 16;

template <const Format& kFormat>
constexpr std::size_t kPerWord = kFormat.width() == 16 ? 2 : 1;

template <const Format& kFormat>
WARPLAB_INLINE void prepare_as_it_lies(const u32* words, FactorTile& tile) {
  constexpr u32 kKept = ~u32{0} << (32 - kFormat.width());
  LaneWords heads;
  WARPLAB_VECTORIZE
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const u32 word = words[lane];
    if constexpr (kFormat == kHalf) {
      tile.values[0][lane] = Half::widen(word);
      tile.values[1][lane] = Half::widen(word >> 16);
    } else if constexpr (kFormat == kBfloat) {
      tile.values[0][lane] = Bfloat::widen(word);
      tile.values[1][lane] = Bfloat::widen(word >> 16);
    } else {
      tile.values[0][lane] = std::bit_cast<float>(word & kKept);
    }
    // A tf32 becomes a bfloat that is zero only if it was, beside a zero.
    heads[lane] =
        kPerWord<kFormat> == 2 ? word : word >> 16 | ((word & kKept & 0xffff) != 0 ? 1 : 0);
  }
  const auto elements = std::bit_cast<std::array<u16, std::size_t{2} * kWarpSize>>(heads);
  constexpr auto kHighestField = static_cast<i16>(low_bits(kFormat.exponent_bits));
  WARPLAB_VECTORIZE
  for (std::size_t at = 0; at < elements.size(); ++at) {
    const auto magnitude = static_cast<i16>(elements[at] & 0x7fff);
    const auto field = static_cast<i16>(magnitude >> (15 - kFormat.exponent_bits));
    const auto exponent = static_cast<i16>(std::max<i16>(field, 1) - kFormat.bias());
    tile.exponents[at] = magnitude == 0           ? i16{kExponentOfZero}
                         : field == kHighestField ? i16{kExponentOfNonFinite}
                                                  : exponent;
  }
}

// Lane 4 * row + t sums up columns 2t and 2t + 1. So for each of the four words along k, the even
// columns go into one quad, and the odd ones into the next.
template <const Format& kFormat>
WARPLAB_INLINE void prepare_by_quads(const u32* words, FactorTile& tile) {
  const WideWords low = *reinterpret_cast<const WideWords*>(words);
  const WideWords high = *reinterpret_cast<const WideWords*>(words + kWide);
  LaneWords quads;
  *reinterpret_cast<WideWords*>(quads.data()) =
      __builtin_shufflevector(low, high, 0, 8, 16, 24, 4, 12, 20, 28, 1, 9, 17, 25, 5, 13, 21, 29);
  *reinterpret_cast<WideWords*>(&quads[kWide]) = __builtin_shufflevector(
      low, high, 2, 10, 18, 26, 6, 14, 22, 30, 3, 11, 19, 27, 7, 15, 23, 31);
  prepare_as_it_lies<kFormat>(quads.data(), tile);
}

// Calls `meet(parity, x, y)` for each word along k, with what sixteen lanes need of a and of b.
template <class Meet>
WARPLAB_INLINE void for_each_meeting(const void* rows, const void* quads, Meet meet) {
  const WideWords held = *static_cast<const WideWords*>(rows);
  const auto step = [&]<int kAt>(std::integral_constant<int, kAt>) WARPLAB_INLINE_LAMBDA {
    const WideWords x = __builtin_shufflevector(held, held, kAt, kAt, kAt, kAt, kAt + 4, kAt + 4,
                                                kAt + 4, kAt + 4, kAt + 8, kAt + 8, kAt + 8,
                                                kAt + 8, kAt + 12, kAt + 12, kAt + 12, kAt + 12);
    for (int parity = 0; parity < 2; ++parity) {
      const QuadWords quad = static_cast<const QuadWords*>(quads)[2 * kAt + parity];
      const WideWords y =
          __builtin_shufflevector(quad, quad, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);
      meet(parity, x, y);
    }
  };
  step(std::integral_constant<int, 0>{});
  step(std::integral_constant<int, 1>{});
  step(std::integral_constant<int, 2>{});
  step(std::integral_constant<int, 3>{});
}

// By parity of the column, and then by lane.
template <class Number>
using TileOf = std::array<Number, std::size_t{2} * kWarpSize>;

template <std::size_t kDepth>
WARPLAB_INLINE void find_largest(const FactorTile* a, const FactorTile* b, TileOf<i32>& largest) {
  for (std::size_t first = 0; first < kWarpSize; first += kWide) {
    const WidePairs lowest = WidePairs{} + i16{2 * kExponentOfZero};
    WidePairs tops[2] = {lowest, lowest};
    for (std::size_t tile = 0; tile < kDepth; ++tile) {
      for_each_meeting(
          &a[2 * tile].exponents[2 * first], b[tile].exponents.data(),
          [&](int parity, const WideWords& x, const WideWords& y) WARPLAB_INLINE_LAMBDA {
            const WidePairs sum = reinterpret_cast<WidePairs>(x) + reinterpret_cast<WidePairs>(y);
            tops[parity] = sum > tops[parity] ? sum : tops[parity];
          });
    }
    for (std::size_t parity = 0; parity < 2; ++parity) {
      const auto pair = reinterpret_cast<WideWords>(tops[parity]);
      const WideWords low = pair << 16 >> 16;
      const WideWords high = pair >> 16;
      *reinterpret_cast<WideWords*>(&largest[parity * kWarpSize + first]) = low > high ? low : high;
    }
  }
}

// Sixteen products of less than 2^27 units each fit an i32.
template <std::size_t kDepth, std::size_t kElements>
WARPLAB_INLINE void add_units(const FactorTile* a, const FactorTile* b, const TileOf<float>& scales,
                              TileOf<i32>& units) {
  for (std::size_t first = 0; first < kWarpSize; first += kWide) {
    const WideFloats scale[2] = {*reinterpret_cast<const WideFloats*>(&scales[first]),
                                 *reinterpret_cast<const WideFloats*>(&scales[kWarpSize + first])};
    WideWords totals[2] = {};
    for (std::size_t part = 0; part < kDepth * kElements; ++part) {
      const std::size_t tile = part / kElements;
      for_each_meeting(
          &a[2 * tile].values[part % kElements][first], b[tile].values[part % kElements].data(),
          [&](int parity, const WideWords& x, const WideWords& y) WARPLAB_INLINE_LAMBDA {
            const WideFloats term =
                reinterpret_cast<WideFloats>(x) * reinterpret_cast<WideFloats>(y);
            totals[parity] += __builtin_convertvector(term * scale[parity], WideWords);
          });
    }
    *reinterpret_cast<WideWords*>(&units[first]) = totals[0];
    *reinterpret_cast<WideWords*>(&units[kWarpSize + first]) = totals[1];
  }
}

template <std::size_t kDepth, std::size_t kElements, bool kInHalves>
WARPLAB_INLINE bool add_tiles(const FactorTile* a, const FactorTile* b, const u32* first_sums,
                              const u32* second_sums, LaneWords* results) {
  TileOf<float> sums;
  WARPLAB_VECTORIZE
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const u32 word = first_sums[lane];
    sums[lane] = kInHalves ? Half::widen(word) : std::bit_cast<float>(word);
    sums[kWarpSize + lane] =
        kInHalves ? Half::widen(word >> 16) : std::bit_cast<float>(second_sums[lane]);
  }

  TileOf<i32> largest;
  find_largest<kDepth>(a, b, largest);
  TileOf<float> scales;
  u32 extremes = 0;
  WARPLAB_VECTORIZE
  for (std::size_t at = 0; at < sums.size(); ++at) {
    const i32 top =
        std::max(largest[at], exponent_of(sums[at], lowest_exponent(kInHalves ? kHalf : kSingle)));
    extremes |= is_extreme(top) ? 1 : 0;
    scales[at] = std::bit_cast<float>((127 + kKeptBits - std::max(top, kLowestFast)) << 23);
  }
  if (extremes != 0) return false;

  TileOf<i32> units;
  add_units<kDepth, kElements>(a, b, scales, units);
  // The sum's own units must fit as well, and so must the total once it is rounded.
  constexpr u32 kMostUnits = (1U << 31) - (1U << 27);
  u32 most = 0;
  WARPLAB_VECTORIZE
  for (std::size_t at = 0; at < sums.size(); ++at) {
    most = std::max(most, static_cast<u32>(std::abs(units[at])));
  }
  if (most > kMostUnits) return false;
  WARPLAB_VECTORIZE
  for (std::size_t at = 0; at < sums.size(); ++at) {
    const i32 total = units[at] + static_cast<i32>(sums[at] * scales[at]);
    const auto nearest = static_cast<float>(total);
    const auto back = static_cast<i32>(nearest);
    u32 bits = bits_of(nearest) - (std::abs(back) > std::abs(total) ? 1 : 0);
    if (kInHalves) bits |= back != total ? 1 : 0;
    // The scale's reciprocal.
    sums[at] =
        std::bit_cast<float>(bits) * std::bit_cast<float>((254U << 23) - bits_of(scales[at]));
  }

  if constexpr (kInHalves) {
    write_row(results[0].data(), kAllLanes, [&](unsigned lane) WARPLAB_INLINE_LAMBDA {
      return Half::narrow(sums[lane]) | Half::narrow(sums[kWarpSize + lane]) << 16;
    });
  } else {
    std::memcpy(results, sums.data(), sizeof sums);
  }
  return true;
}

template <const Format& kFormat, bool kInHalves>
TileArithmetic tile_arithmetic(std::size_t depth) {
  constexpr std::size_t kElements = kPerWord<kFormat>;
  return {for_this_cpu<prepare_as_it_lies<kFormat>>(), for_this_cpu<prepare_by_quads<kFormat>>(),
          depth == 1 ? for_this_cpu<add_tiles<1, kElements, kInHalves>>()
                     : for_this_cpu<add_tiles<2, kElements, kInHalves>>(),
          depth};
}

}  // namespace

std::optional<TileArithmetic> TileArithmetic::of(Format factors, Format sums, std::size_t depth) {
  if (depth != 1 && depth != 2) return std::nullopt;
  if (factors == kHalf && sums == kHalf) return tile_arithmetic<kHalf, true>(depth);
  if (sums != kSingle) return std::nullopt;
  if (factors == kHalf) return tile_arithmetic<kHalf, false>(depth);
  if (factors == kBfloat) return tile_arithmetic<kBfloat, false>(depth);
  if (factors == kTensorFloat) return tile_arithmetic<kTensorFloat, false>(depth);
  return std::nullopt;
}

}  // namespace warplab::exec::numeric
