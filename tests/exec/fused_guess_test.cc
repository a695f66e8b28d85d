#ifdef __wasm_relaxed_simd__
#include "exec/numeric/fused_guess.h"

#include <gtest/gtest.h>

#include "exec/awkward_values.h"
#include "exec/numeric/arithmetic.h"

namespace warplab::exec::numeric {
namespace {

// One case a warp, since a doubt about any lane would hide a mistake in another.
template <class T>
void expect_exact_guesses(Format format) {
  using Row = std::array<LaneOf<T>, kWarpSize>;
  constexpr unsigned kCases = 100'000;
  constexpr unsigned kFraction = std::numeric_limits<T>::digits - 1;
  std::mt19937_64 random(1);
  unsigned guessed = 0;
  for (unsigned turn = 0; turn < kCases; ++turn) {
    const unsigned lane = turn % kWarpSize;
    Row a{}, b{}, c{}, results{};
    for (Row* row : {&a, &b, &c})
      (*row)[lane] = awkward_float(random, sizeof(T) * 8 - 1 - kFraction, kFraction);
    if (turn % 5 == 0) c[lane] = multiply(format, {}, a[lane], b[lane]) ^ kSignBit<T>;
    if (!guess_multiply_add(results.data(), a.data(), b.data(), c.data())) continue;
    ++guessed;
    ASSERT_EQ(results[lane], multiply_add(format, {}, a[lane], b[lane], c[lane]))
        << std::hex << a[lane] << " " << b[lane] << " " << c[lane];
  }
  EXPECT_GT(guessed, kCases / 5);
}

TEST(FusedGuess, IsExactUnlessItDoubts) {
  expect_exact_guesses<float>(kSingle);
  expect_exact_guesses<double>(kDouble);
}

}  // namespace
}  // namespace warplab::exec::numeric
#endif
