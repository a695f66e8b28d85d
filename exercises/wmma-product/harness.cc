#include <cuda_fp16.h>
#include <warplab/harness.h>

using namespace warplab::harness;

static std::vector<half> halves(const std::vector<float>& values) {
  std::vector<half> rounded(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) rounded[i] = __float2half(values[i]);
  return rounded;
}

static void try_shape(int m, int n, int k) {
  const Kernel<const half*, const half*, float*, int, int> multiply("multiply");
  Test test("m = %d, n = %d, k = %d", m, n, k);
  const std::vector<half> a = halves(test.floats(m * k));
  const std::vector<half> b = halves(test.floats(k * n));
  std::vector<double> product(m * n);
  for (int at = 0; at < m * n; ++at) {
    for (int i = 0; i < k; ++i) {
      product[at] += __half2float(a[at / n * k + i]) * __half2float(b[i * n + at % n]);
    }
  }

  const Array<float> c = test.output<float>("c", m * n, n);
  const dim3 grid(blocks_for(n, 16), blocks_for(m, 16));
  multiply.launch({grid, 32}, test.input("a", a, k), test.input("b", b, n), c, n, k);
  test.expect(c, product, {.absolute = 1e-4});
}

void tests() {
  try_shape(16, 16, 16);
  try_shape(32, 48, 16);
  try_shape(16, 32, 80);
}

void workload() { try_shape(32, 32, 64); }
