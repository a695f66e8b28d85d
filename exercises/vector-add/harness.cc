#include <warplab/harness.h>

using namespace warplab::harness;

static void try_size(int n) {
  const Kernel<const float*, const float*, float*, int> add("add");
  Test test("n = %d", n);
  const std::vector<float> a = test.floats(n);
  const std::vector<float> b = test.floats(n);
  std::vector<float> sums(n);
  for (int i = 0; i < n; ++i) sums[i] = a[i] + b[i];

  const Array<float> c = test.output<float>("c", n);
  add.launch({blocks_for(n, 256), 256}, test.input("a", a), test.input("b", b), c, n);
  test.expect(c, sums, {.absolute = 1e-6});
}

void tests() {
  for (const int n : {256, 1000, 1, 257}) try_size(n);
}

void workload() { try_size(4096); }
