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

using ptx::NanTest;

constexpr NanTest nan_test_of(Format format) {
  using enum ptx::Type;
  switch (format) {
    case Format::Half:
    case Format::HalfPair:
      return ptx::nan_test_of(format == Format::Half ? F16 : F16x2);
    case Format::Bfloat:
    case Format::BfloatPair:
      return ptx::nan_test_of(format == Format::Bfloat ? BF16 : BF16x2);
    default:
      return ptx::nan_test_of(format == Format::Double ? F64 : F32);
  }
}

// Whether the result may be the NaN that a source was.
bool carries_nan(const lower::Instruction& instruction);

// Adds the probes of Rule that tell of events for which an Observer has no call.
void add_event_probes(lower::Function& function);

}  // namespace warplab::check
