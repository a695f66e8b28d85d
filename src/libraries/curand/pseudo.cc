// XORWOW, Philox and L'Ecuyer's MRG32k3a, in the order in which the host API deals them out.
#include <array>
#include <bit>
#include <cstring>
#include <numbers>
#include <vector>

#include "libraries/curand/source.h"

namespace warplab::libraries::rng {
namespace {

using Kind = Request::Kind;
constexpr float kTurn = 2 * std::numbers::pi_v<float>;

// What a stream makes of its generator's words.
template <class Generator>
struct FromWords : Generator {
  explicit FromWords(u64 seed) : Generator(Generator::seeded(seed)) {}

  u32 word() { return this->next(); }
  float narrow() { return uniform_float(word()); }
  double wide() { return __warplab_random::next_double(*this); }
  float narrow_angle() { return __warplab_random::uniform_angle(word()); }
};

template <class T>
void put_pair(const Request& request, T uniform, T angle, T* out) {
  const T radius = std::sqrt(-2 * std::log(uniform));
  out[0] = request.shaped(std::sin(angle) * radius);
  out[1] = request.shaped(std::cos(angle) * radius);
}

// One element at `index`, or for normal numbers two.
template <class Stream>
void draw(Stream& stream, const Request& request, void* out, u64 index) {
  if (request.kind == Kind::Bits) {
    const u32 word = stream.word();
    std::memcpy(static_cast<u32*>(out) + index, &word, sizeof word);
  } else if (request.wide) {
    double* to = static_cast<double*>(out) + index;
    *to = stream.wide();
    if (request.is_normal()) put_pair(request, *to, 2 * std::numbers::pi * stream.wide(), to);
  } else {
    float* to = static_cast<float*>(out) + index;
    *to = stream.narrow();
    if (request.is_normal()) put_pair(request, *to, stream.narrow_angle(), to);
  }
}

struct Mrg {
  // Three numbers for each of its two recurrences.
  using State = std::array<std::array<u32, 3>, 2>;
  // The step is linear, so many steps are one matrix, held as the images of a basis.
  using Leap = std::array<State, 3>;
  static constexpr std::array<u64, 2> kModuli{4294967087, 4294944443};

  explicit Mrg(u64 seed) {
    const std::array<u64, 2> halves{static_cast<u32>(seed) ^ 0x55555555, seed >> 32 ^ 0xaaaaaaaa};
    for (int index = 0; index < 6; ++index)
      state[index / 3][index % 3] =
          12345 * (seed == 0 ? 1 : halves[index % 2]) % kModuli[index / 3];
  }
  static State step(const State& from) {
    const auto& [a, b] = from;
    return {
        {{a[1], a[2],
          static_cast<u32>((u64{1403580} * a[1] + 810728 * (kModuli[0] - a[0])) % kModuli[0])},
         {b[1], b[2],
          static_cast<u32>((u64{527612} * b[2] + 1370589 * (kModuli[1] - b[0])) % kModuli[1])}}};
  }
  static State apply(const Leap& leap, const State& from) {
    State to{};
    for (int half = 0; half < 2; ++half) {
      for (int index = 0; index < 9; ++index) {
        u32& sum = to[half][index % 3];
        sum = (sum + u64{from[half][index / 3]} * leap[index / 3][half][index % 3]) % kModuli[half];
      }
    }
    return to;
  }
  // Over 2^bits steps.
  static Leap leap_of(int bits) {
    Leap leap{};
    for (int index = 0; index < 3; ++index) {
      leap[index][0][index] = leap[index][1][index] = 1;
      leap[index] = step(leap[index]);
    }
    for (; bits != 0; --bits)
      leap = {apply(leap, leap[0]), apply(leap, leap[1]), apply(leap, leap[2])};
    return leap;
  }
  void skip(u64 steps) {
    for (; steps != 0; steps &= steps - 1) state = apply(leap_of(std::countr_zero(steps)), state);
  }
  void skip_sequences(u64 count) {
    static const Leap kSpacing = leap_of(76);
    for (; count != 0; --count) state = apply(kSpacing, state);
  }
  // From 1 to the first modulus.
  double next() {
    state = step(state);
    return static_cast<double>(u64{state[0][2]} + (state[0][2] > state[1][2] ? 0 : kModuli[0]) -
                               state[1][2]);
  }
  u32 word() { return static_cast<u32>(next() * 1.000000048662); }
  double wide() { return next() * 2.3283065498378288e-10; }
  float narrow() { return static_cast<float>(wide()); }
  float narrow_angle() { return narrow() * kTurn; }

  State state{};
};

// Each element, or pair of normal ones, comes from the next stream.
template <class Stream>
class InTurn final : public Source {
 public:
  InTurn(u64 count, u64 seed, u64 offset) {
    Stream stream(seed);
    stream.skip(offset / count);
    for (u64 index = 0; index < count; ++index, stream.skip_sequences(1)) {
      streams_.push_back(stream);
      if (index < offset % count) streams_.back().next();
    }
  }

  u64 steps_for(const Request& request) const override {
    return request.count / (request.is_normal() ? 2 : 1);
  }

  void generate(const Request& request, u64 offset, void* out) override {
    u64 turn = offset % streams_.size();
    for (u64 index = 0; index < request.count; index += request.is_normal() ? 2 : 1) {
      draw(streams_[turn], request, out, index);
      if (++turn == streams_.size()) turn = 0;
    }
  }

 private:
  std::vector<Stream> streams_;
};

// Each four elements come from the next stream, which moves on only when the last of them is taken.
class Philox final : public Source {
 public:
  Philox(u64 seed, u64 offset) : seed_(seed), blocks_(kStreams, offset / 4 / kStreams) {
    for (u64 stream = 0; stream < offset / 4 % kStreams; ++stream) ++blocks_[stream];
  }

  void generate(const Request& request, u64 offset, void* out) override {
    request.wide ? fill<double>(request, offset, out) : fill<float>(request, offset, out);
  }

 private:
  static constexpr u64 kStreams = 65536;

  template <class T>
  void fill(const Request& request, u64 offset, void* out) {
    FromWords<__warplab_random::Philox> words(seed_);
    for (u64 done = 0; done < request.count;) {
      const u64 skipped = (offset + done) % 4;
      const u64 taken = std::min(4 - skipped, request.count - done);
      const auto stream = static_cast<u32>((offset + done) / 4 % kStreams);
      words.block = blocks_[stream];
      words.sequence = stream;
      words.fill();
      T four[4];
      for (u64 index = 0; index < 4; index += request.is_normal() ? 2 : 1)
        draw(words, request, four, index);
      std::memcpy(static_cast<T*>(out) + done, four + skipped, taken * sizeof(T));
      if (skipped + taken == 4) blocks_[stream] = words.block;
      done += taken;
    }
  }

  u64 seed_;
  std::vector<u64> blocks_;
};

}  // namespace

std::unique_ptr<Source> make_xorwow(u64 seed, u64 offset) {
  return std::make_unique<InTurn<FromWords<__warplab_random::Xorwow>>>(4096, seed, offset);
}

std::unique_ptr<Source> make_mrg32k3a(u64 seed, u64 offset, bool legacy_order) {
  return std::make_unique<InTurn<Mrg>>(legacy_order ? 4096 : 81920, seed, offset);
}

std::unique_ptr<Source> make_philox(u64 seed, u64 offset) {
  return std::make_unique<Philox>(seed, offset);
}

}  // namespace warplab::libraries::rng
