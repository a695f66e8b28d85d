#include <warplab/harness.h>

using namespace warplab::harness;

void add_up(const float* parts, int count, float* total, int n);

static void try_size(int count, int n) {
  Test test("%d arrays of %d", count, n);
  const std::vector<float> parts = test.floats(count * n);
  std::vector<double> sums(n);
  for (int i = 0; i < count * n; ++i) sums[i % n] += parts[i];

  // Not zeros, or uploading it would pass for clearing the sums.
  std::vector<float> total = test.floats(n, 1, 2);
  const std::vector<float> parts_before = parts;
  add_up(parts.data(), count, total.data(), n);
  test.expect("total", total, sums, {.absolute = 1e-5});
  test.expect("parts", parts, parts_before);
}

void tests() {
  try_size(3, 1000);
  try_size(1, 1);
  try_size(5, 33);
}

// Too many for a fixed grid, or for one that is swapped with its block.
void workload() { try_size(2, 1100000); }
