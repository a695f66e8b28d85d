#pragma once

#include "lower/program.h"

namespace warplab::check {

// How a thread arrives at its cluster's barrier.
enum class ClusterArrival : u8 { AndWaits, AndGoesOn, Relaxed };

// The formats in which an operation can make a NaN. A library's function may return any integer.
enum class Format : u8 { Half, HalfPair, Bfloat, BfloatPair, Single, Double, Returned };

constexpr Format format_in(lower::Width width, Format format) {
  if (format != Format::Returned) return format;
  return width == lower::Width::Wide ? Format::Double : Format::Single;
}

// A NaN is what exceeds infinity, once its sign is dropped.
struct NanTest {
  u64 magnitude;
  u64 infinity;
  bool is_pair = false;
};

constexpr NanTest nan_test_of(Format format) {
  switch (format) {
    case Format::Half:
    case Format::HalfPair:
      return {0x7fff, 0x7c00, format == Format::HalfPair};
    case Format::Bfloat:
    case Format::BfloatPair:
      return {0x7fff, 0x7f80, format == Format::BfloatPair};
    case Format::Double:
      return {low_bits(63), u64{0x7ff} << 52};
    default:
      return {low_bits(31), 0x7f80'0000};
  }
}

// Whether the result may be the NaN that a source was.
bool carries_nan(const lower::Instruction& instruction);

// Adds the probes of Rule that tell of events for which an Observer has no call.
void add_event_probes(lower::Function& function);

}  // namespace warplab::check
