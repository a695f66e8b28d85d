#include <warplab/harness.h>

using namespace warplab::harness;

static void try_launch(int n, int blocks, int threads) {
  const Kernel<float, const float*, float*, int> saxpy("saxpy");
  Test test("n = %d, <<<%d, %d>>>", n, blocks, threads);
  const float a = test.floats(1, 2, 3)[0];
  const std::vector<float> x = test.floats(n);
  const std::vector<float> before = test.floats(n);
  std::vector<float> after(n);
  for (int i = 0; i < n; ++i) after[i] = a * x[i] + before[i];

  const Array<float> y = test.input("y", before);
  saxpy.launch({blocks, threads}, a, test.input("x", x), y, n);
  test.expect(y, after, {.absolute = 1e-5});
}

void tests() {
  try_launch(20, 2, 4);
  try_launch(33, 1, 1);
  try_launch(1, 4, 64);
  try_launch(1000, 3, 96);
}

void workload() { try_launch(65536, 128, 128); }
