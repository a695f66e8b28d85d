#pragma once

#include <warplab/libraries/generators.h>

#include <cmath>
#include <memory>
#include <span>

#include "support/bits.h"

// The generators behind cuRAND's host API. A GPU runs thousands of streams side by side and deals
// their numbers out in turn; tests/hardware/libraries/curand.out holds these to that order.
namespace warplab::libraries::rng {

struct Request {
  enum class Kind : u8 { Bits, Uniform, Normal, LogNormal };

  bool is_normal() const { return kind >= Kind::Normal; }
  // From a standard normal number.
  template <class T>
  T shaped(T standard) const {
    const T value = std::fma(static_cast<T>(deviation), standard, static_cast<T>(mean));
    return kind == Kind::LogNormal ? std::exp(value) : value;
  }

  Kind kind = Kind::Bits;
  // Its elements have 64 bits, not 32.
  bool wide = false;
  u64 count = 0;
  double mean = 0;
  double deviation = 1;
};

class Source {
 public:
  virtual ~Source() = default;

  // How far a request moves the generator's offset.
  virtual u64 steps_for(const Request& request) const { return request.count; }
  // `offset` is where the generator stood at the call. As on a GPU, the streams' states move on
  // when the work runs, so a graph gives new numbers at each launch.
  virtual void generate(const Request& request, u64 offset, void* out) = 0;
};

std::unique_ptr<Source> make_xorwow(u64 seed, u64 offset);
std::unique_ptr<Source> make_mrg32k3a(u64 seed, u64 offset, bool legacy_order);
std::unique_ptr<Source> make_philox(u64 seed, u64 offset);
std::unique_ptr<Source> make_sobol(u32 dimensions, bool wide);

u32 most_sobol_dimensions();
// Its 64 direction numbers; those for 32 bits are the upper halves of the first 32.
void sobol_directions(u32 dimension, std::span<u64, 64> directions);

using __warplab_random::uniform_double;
using __warplab_random::uniform_float;

}  // namespace warplab::libraries::rng
