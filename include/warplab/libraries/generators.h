// Marsaglia's XORWOW and Philox4x32-10 of Salmon and others, for cuRAND's host and device APIs.
#pragma once

#include "warplab/qualifiers.h"

namespace __warplab_random {

using Word = unsigned int;
using Long = unsigned long long;

// Over GF(2), below XORWOW's characteristic polynomial. x to the power n stands for n steps.
struct Polynomial {
  static constexpr int kDegree = 160;

  WARPLAB_HOST_DEVICE bool is_odd() const { return (low & 1) != 0; }
  WARPLAB_HOST_DEVICE Polynomial halved() const {
    return {low >> 1 | middle << 63, middle >> 1 | high << 63, high >> 1};
  }
  WARPLAB_HOST_DEVICE Polynomial plus(const Polynomial& other) const {
    return {low ^ other.low, middle ^ other.middle, high ^ other.high};
  }
  WARPLAB_HOST_DEVICE Polynomial times_x() const {
    const Polynomial shifted{low << 1, middle << 1 | low >> 63, high << 1 | middle >> 63};
    const Polynomial characteristic{0x0861003000060001, 0x0f3c003500062121, 0x100000f0e};
    return shifted.high >> 32 != 0 ? shifted.plus(characteristic) : shifted;
  }
  WARPLAB_HOST_DEVICE Polynomial squared() const {
    Polynomial sum{}, term = *this, factor = *this;
    for (int power = 0; power < kDegree; ++power, factor = factor.halved(), term = term.times_x()) {
      if (factor.is_odd()) sum = sum.plus(term);
    }
    return sum;
  }

  Long low, middle, high;
};

struct Xorwow {
  static constexpr Word kIncrement = 362437;

  WARPLAB_HOST_DEVICE static Xorwow seeded(Long seed) {
    const Word low = 1099087573U * (static_cast<Word>(seed) ^ 0xaad26b49U);
    const Word high = 2591861531U * (static_cast<Word>(seed >> 32) ^ 0xf7dcefddU);
    return {6615241 + low + high,
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
  }
  WARPLAB_HOST_DEVICE Word next() {
    const Word t = v[0] ^ v[0] >> 2;
    *this = {d + kIncrement, {v[1], v[2], v[3], v[4], v[4] ^ v[4] << 4 ^ t ^ t << 1}};
    return v[4] + d;
  }
  WARPLAB_HOST_DEVICE void skip(Long steps) {
    leap({2, 0, 0}, steps);
    d += kIncrement * static_cast<Word>(steps);
  }
  // Each has 2^67 steps.
  WARPLAB_HOST_DEVICE void skip_sequences(Long count) {
    leap({0x77bbc24826294934, 0x930052d41a87dad0, 0x947e6dd2}, count);
  }

  // The step is linear in `v`, so a polynomial of it is a sum of the next states.
  WARPLAB_HOST_DEVICE void leap(Polynomial stride, Long times) {
    for (; times != 0; stride = (times >>= 1) != 0 ? stride.squared() : stride) {
      if ((times & 1) == 0) continue;
      Xorwow sum{d, {}};
      Polynomial terms = stride;
      for (int power = 0; power < Polynomial::kDegree; ++power, terms = terms.halved(), next()) {
        if (!terms.is_odd()) continue;
        for (int index = 0; index < 5; ++index) sum.v[index] ^= v[index];
      }
      *this = sum;
    }
  }

  Word d;
  Word v[5];
};

struct Philox {
  WARPLAB_HOST_DEVICE static Philox seeded(Long seed) {
    Philox made{0, 0, {}, seed, 0};
    made.fill();
    return made;
  }
  WARPLAB_HOST_DEVICE Word next() {
    // An index that varies would put the state into local memory.
    const Word word = used < 2    ? (used == 0 ? words[0] : words[1])
                      : used == 2 ? words[2]
                                  : words[3];
    if (++used == 4) skip(0);
    return word;
  }
  WARPLAB_HOST_DEVICE void skip(Long steps) {
    used += steps % 4;
    const Long blocks = steps / 4 + used / 4;
    used %= 4;
    block += blocks;
    skip_sequences(block < blocks ? 1 : 0);
  }
  WARPLAB_HOST_DEVICE void skip_sequences(Long count) {
    sequence += count;
    fill();
  }

  WARPLAB_HOST_DEVICE void fill() {
    Word a = static_cast<Word>(block), b = static_cast<Word>(block >> 32);
    Word c = static_cast<Word>(sequence), d = static_cast<Word>(sequence >> 32);
    for (Word round = 0; round < 10; ++round) {
      const Long first = 0xd2511f53ULL * a, second = 0xcd9e8d57ULL * c;
      a = static_cast<Word>(second >> 32) ^ b ^ (static_cast<Word>(key) + 0x9e3779b9 * round);
      b = static_cast<Word>(second);
      c = static_cast<Word>(first >> 32) ^ d ^ (static_cast<Word>(key >> 32) + 0xbb67ae85 * round);
      d = static_cast<Word>(first);
    }
    words[0] = a, words[1] = b, words[2] = c, words[3] = d;
  }

  Long block, sequence;
  Word words[4];
  Long key;
  Word used;
};

// Into (0, 1].
WARPLAB_HOST_DEVICE float uniform_float(Word bits) {
  return static_cast<float>(bits) / 4294967296.0F + 1 / 8589934592.0F;
}
WARPLAB_HOST_DEVICE double uniform_double(Long bits53) {
  return static_cast<double>(bits53) / 9007199254740992.0 + 1 / 18014398509481984.0;
}

template <class Stream>
WARPLAB_HOST_DEVICE double next_double(Stream& stream) {
  const Long low = stream.next();
  return uniform_double(low ^ static_cast<Long>(stream.next()) << 21);
}

// For Box and Muller's method.
WARPLAB_HOST_DEVICE float uniform_angle(Word bits) {
  const float step = 6.2831855F / 4294967296.0F;
  return __builtin_fmaf(static_cast<float>(bits), step, step / 2);
}

}  // namespace __warplab_random
