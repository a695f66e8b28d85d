__device__ unsigned stir(unsigned x, int rounds) {
  for (int round = 0; round < rounds; ++round) x = (x ^ (x << 5)) + 3;
  return x;
}

__device__ unsigned shake(unsigned x, int rounds) {
  for (int round = 0; round < rounds; ++round) x = (x ^ (x >> 7)) + 1;
  return x;
}

__global__ void scramble(unsigned* values, int rounds, int n) {
  // The first half of the block takes its even elements, and the second half the odd ones.
  const int half = blockDim.x / 2;
  const int i = blockIdx.x * blockDim.x + threadIdx.x % half * 2 + threadIdx.x / half;
  if (i >= n) return;
  values[i] = i % 2 == 0 ? stir(values[i], rounds) : shake(values[i], rounds);
}
