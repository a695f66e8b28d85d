#include <warplab/harness.h>

#include <cmath>

using namespace warplab::harness;

static void try_size(int n, float most = 4) {
  const Kernel<const float*, float*, int> gelu("gelu");
  Test test("n = %d", n);
  const std::vector<float> in = test.floats(n, -most, most);
  std::vector<double> values(in.begin(), in.end());
  for (double& x : values) x = 0.5 * x * (1 + std::tanh(0.79788456 * (x + 0.044715 * x * x * x)));

  const Array<float> out = test.output<float>("out", n);
  gelu.launch({blocks_for(n, 256), 256}, test.input("in", in), out, n);
  test.expect(out, values, {.absolute = 1e-5});
}

void tests() {
  for (const int n : {1000, 1, 33}) try_size(n);
  try_size(100, 20);  // Here a tanh made of exponentials can overflow.
}

void workload() { try_size(4096); }
