// Shared by the exercises that multiply a (m x k) by b (k x n) on Tensor Cores.
#pragma once

#include <cuda_fp16.h>
#include <warplab/harness.h>

enum class Stored { ByRows, ByColumns };

inline std::vector<half> halves(const std::vector<float>& values) {
  std::vector<half> rounded(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) rounded[i] = __float2half(values[i]);
  return rounded;
}

inline void try_product(const char* kernel_name, Stored b_order, int m, int n, int k) {
  using namespace warplab::harness;
  const Kernel<const half*, const half*, float*, int, int> kernel(kernel_name);
  Test test("m = %d, n = %d, k = %d", m, n, k);
  const std::vector<half> a = halves(test.floats(m * k));
  const std::vector<half> b = halves(test.floats(k * n));
  const bool by_rows = b_order == Stored::ByRows;
  std::vector<double> product(m * n);
  for (int at = 0; at < m * n; ++at) {
    const int row = at / n, column = at % n;
    for (int i = 0; i < k; ++i) {
      const half from_b = b[by_rows ? i * n + column : column * k + i];
      product[at] += __half2float(a[row * k + i]) * __half2float(from_b);
    }
  }

  const Array<float> c = test.output<float>("c", m * n, n);
  const dim3 grid(blocks_for(n, 16), blocks_for(m, 16));
  kernel.launch({grid, 32}, test.input("a", a, k), test.input("b", b, by_rows ? n : k), c, n, k);
  test.expect(c, product, {.absolute = 1e-4});
}
