// A matrix transpose with one bug and one bottleneck, for `warplab check` and `warplab profile`.
constexpr int kSide = 2048;

__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][32];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * 32, top = blockIdx.y * 32;
  tile[y][x] = in[(top + y) * kSide + left + x];
  out[(left + y) * kSide + top + x] = tile[x][y];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, sizeof(float) * kSide * kSide);
  cudaMalloc(&out, sizeof(float) * kSide * kSide);
  cudaMemset(in, 0, sizeof(float) * kSide * kSide);
  transpose<<<dim3(kSide / 32, kSide / 32), dim3(32, 32)>>>(in, out);
  cudaFree(in);
  cudaFree(out);
  return cudaGetLastError();
}
