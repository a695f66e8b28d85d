#include <warplab/harness.h>

using namespace warplab::harness;

static void try_size(int n) {
  const Kernel<float*, const float*, const float*, int> outer_add("outer_add");
  Test test("n = %d", n);
  const std::vector<float> values = test.floats(n * n);
  const std::vector<float> u = test.floats(n);
  const std::vector<float> v = test.floats(n);
  std::vector<float> sums = values;
  for (int i = 0; i < n * n; ++i) sums[i] += u[i / n] * v[i % n];

  const Array<float> matrix = test.input("matrix", values, n);
  const unsigned side = blocks_for(n, 16);
  outer_add.launch({{side, side}, {16, 16}}, matrix, test.input("u", u), test.input("v", v), n);
  test.expect(matrix, sums, {.absolute = 1e-6});
}

void tests() {
  for (const int n : {16, 1, 31, 33}) try_size(n);
}

void workload() { try_size(64); }
