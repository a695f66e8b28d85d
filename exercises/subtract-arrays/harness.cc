#include <warplab/harness.h>

using namespace warplab::harness;

void subtract_all(float* a, const float* b, int n);

static void try_size(int n) {
  Test test("n = %d", n);
  std::vector<float> a = test.floats(n);
  const std::vector<float> b = test.floats(n);
  std::vector<float> differences(n);
  for (int i = 0; i < n; ++i) differences[i] = a[i] - b[i];

  const std::vector<float> b_before = b;
  subtract_all(a.data(), b.data(), n);
  test.expect("a", a, differences, {.absolute = 1e-6});
  test.expect("b", b, b_before);
}

void tests() {
  for (const int n : {256, 1, 1000}) try_size(n);
}

// Too many for a fixed grid, or for one that is swapped with its block.
void workload() { try_size(1100000); }
