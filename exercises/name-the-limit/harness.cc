#include <warplab/harness.h>

#include <cmath>

using namespace warplab::harness;

void lengths(const float* x, const float* y, float* out, int n);

static void try_size(int n) {
  Test test("n = %d", n);
  const std::vector<float> x = test.floats(n);
  const std::vector<float> y = test.floats(n);
  std::vector<float> roots(n);
  for (int i = 0; i < n; ++i) roots[i] = std::hypot(x[i], y[i]);

  const Array<float> out = test.output<float>("out", n);
  lengths(test.input("x", x), test.input("y", y), out, n);
  test.expect(out, roots, {.relative = 1e-5});
}

void tests() {
  for (const int n : {1000, 1, 33}) try_size(n);
}

void workload() { try_size(131072); }
