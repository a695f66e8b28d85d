#include <warplab/harness.h>

using namespace warplab::harness;

void square_all(float* values, int n);

static void try_size(int n) {
  Test test("n = %d", n);
  std::vector<float> values = test.floats(n);
  std::vector<float> squares = values;
  for (float& value : squares) value *= value;

  square_all(values.data(), n);
  test.expect("values", values, squares, {.relative = 1e-6});
}

void tests() {
  for (const int n : {256, 1, 33, 2500}) try_size(n);
}

// Too many for a fixed grid, or for one that is swapped with its block.
void workload() { try_size(1100000); }
