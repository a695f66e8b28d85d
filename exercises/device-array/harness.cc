#include <warplab/harness.h>

using namespace warplab::harness;

void scale_and_shift(float* values, float factor, float term, int n);

static void try_size(int n) {
  Test test("n = %d", n);
  std::vector<float> values = test.floats(n);
  std::vector<float> results = values;
  for (float& value : results) value = value * 3 + 2;

  scale_and_shift(values.data(), 3, 2, n);
  test.expect("values", values, results, {.absolute = 1e-5});
}

void tests() {
  for (const int n : {1000, 1, 33}) try_size(n);
}

// Too many for a fixed grid, or for one that is swapped with its block.
void workload() { try_size(1100000); }
