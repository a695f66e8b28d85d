__global__ void echo(const int* ring, int n, int step, int taps, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int sum = 0;
  for (int k = 0; k < taps; ++k) sum += ring[(i + k * step) % n];
  out[i] = sum;
}
