__constant__ int offset;

__global__ void shift(int* data) {
#pragma unroll 1
  for (int i = 0; i < 64; ++i) data[i] += offset;
}
