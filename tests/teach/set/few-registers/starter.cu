__constant__ int offset;

__global__ void shift(volatile int* data) {
  int held[64];
#pragma unroll
  for (int i = 0; i < 64; ++i) held[i] = data[i];
#pragma unroll
  for (int i = 0; i < 64; ++i) data[i] = held[i] + offset;
}
