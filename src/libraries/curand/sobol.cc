// Sobol's sequences, from Joe and Kuo's numbers as Boost has them.
#include <array>
#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <unsupported/Eigen/SpecialFunctions>
#include <utility>

#include "libraries/curand/source.h"

namespace warplab::libraries::rng {
namespace {

using Table = boost::random::detail::qrng_tables::sobol;

// By the nearer tail, where a number has more precision.
template <class T, class Bits, class Taken>
T standard_normal(Bits bits, Bits most, T (*uniform)(Taken)) {
  const bool upper = bits > most / 2;
  const double below =
      Eigen::numext::ndtri(static_cast<double>(uniform(upper ? most - bits : bits)));
  return static_cast<T>(upper ? -below : below);
}

class Sobol final : public Source {
 public:
  Sobol(u32 dimensions, bool wide) : dimensions_(dimensions), wide_(wide) {}

  u64 steps_for(const Request& request) const override { return request.count / dimensions_; }

  // All of one dimension, then all of the next.
  void generate(const Request& request, u64 offset, void* out) override {
    const u64 points = steps_for(request);
    const u64 period = wide_ ? ~u64{0} : ~u32{0};
    std::array<u64, 64> directions{};
    for (u32 dimension = 0; dimension < dimensions_; ++dimension) {
      sobol_directions(dimension, directions);
      u64 x = 0;
      u64 code = 0;
      for (u64 point = 0; point < points; ++point) {
        const u64 number = (offset + point) & period;
        const u64 gray = number ^ number >> 1;
        for (u64 changed = std::exchange(code, gray) ^ gray; changed != 0; changed &= changed - 1)
          x ^= directions[std::countr_zero(changed)];
        put(request, x, out, dimension * points + point);
      }
    }
  }

 private:
  void put(const Request& request, u64 x, void* out, u64 index) const {
    const auto upper = static_cast<u32>(x >> 32);
    if (request.kind == Request::Kind::Bits) {
      request.wide ? static_cast<u64*>(out)[index] = x : static_cast<u32*>(out)[index] = upper;
    } else if (!request.wide) {
      static_cast<float*>(out)[index] =
          request.is_normal() ? request.shaped(standard_normal(upper, ~u32{0}, uniform_float))
                              : uniform_float(upper);
    } else if (!request.is_normal()) {
      static_cast<double*>(out)[index] = wide_ ? uniform_double(x >> 11) : (upper + 1.0) * 0x1p-32;
    } else {
      const auto centred = +[](u32 bits) { return (bits + 0.5) * 0x1p-32; };
      static_cast<double*>(out)[index] =
          request.shaped(wide_ ? standard_normal(x >> 11, ~u64{0} >> 11, uniform_double)
                               : standard_normal(upper, ~u32{0}, centred));
    }
  }

  u32 dimensions_;
  bool wide_;
};

}  // namespace

u32 most_sobol_dimensions() { return Table::max_dimension; }

void sobol_directions(u32 dimension, std::span<u64, 64> directions) {
  const u32 polynomial = dimension == 0 ? 0 : Table::polynomial(dimension - 1);
  const int degree = dimension == 0 ? 64 : std::bit_width(polynomial) - 1;
  for (int bit = 0; bit < 64; ++bit) {
    if (bit < degree) {
      directions[bit] = u64{dimension == 0 ? 1U : Table::minit(dimension - 1, bit)} << (63 - bit);
      continue;
    }
    directions[bit] = directions[bit - degree] >> degree;
    for (int back = 1; back <= degree; ++back) {
      if ((polynomial >> (degree - back) & 1) != 0) directions[bit] ^= directions[bit - back];
    }
  }
}

std::unique_ptr<Source> make_sobol(u32 dimensions, bool wide) {
  return std::make_unique<Sobol>(dimensions, wide);
}

}  // namespace warplab::libraries::rng
