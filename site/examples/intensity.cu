// The same eight bytes for each element, with a little arithmetic and with a lot.
#include <cmath>

#include "../../cuda/common/resources.cuh"

// #region kernel
template <int kSteps>
__global__ void iterate(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = in[i];  // 4 bytes in.
#pragma unroll
  for (int step = 0; step < kSteps; ++step) x = fmaf(x, 0.5f, 1);  // 2 operations.
  out[i] = x;                                                      // 4 bytes out.
}
// #endregion kernel

int main() {
  const int n = 1 << 21;
  Buffer<float> in(n), out(n);
  in.fill_bytes(0);
  iterate<1><<<ceil_div(n, 256), 256>>>(in.data(), out.data(), n);
  CUDA_CHECK(cudaGetLastError());
  iterate<256><<<ceil_div(n, 256), 256>>>(in.data(), out.data(), n);
  CUDA_CHECK(cudaGetLastError());
  return verdict(std::abs(out.download().back() - 2) < 0.01f, "the values settle near 2");
}
