// Paths that part and join, and cells with several writers. A comment names a line.
#include <cuda_fp16.h>

__device__ int clipped(int x) {
  if (x > 5) return 5;  // clip
  return x;             // keep
}

__device__ int twice(int x) {
  return 2 * clipped(x);  // twice
}

__global__ void paths(int* out, int* largest, int* last, __half* halves) {
  int i = threadIdx.x;
  int v = 0;
  if (i % 2 == 0) {  // fork
    v = 1;           // even
  } else {
    v = 2;  // odd
  }
  if (i > 20) {  // rare test
    v += 10;     // rare
  }
  int sum = 0;                           // joined
  for (int j = 0; j < 9; ++j) sum += j;  // loop
  v += twice(i);                         // call
  out[i] = v + sum;                      // store
  if (i == 3) atomicMax(largest, 50);    // raise
  atomicMax(largest, i);                 // no higher
  atomicExch(last, i);                   // crowd
  halves[i] = __hadd(halves[i], __float2half(1.5f));
  int unused = out[i];
  out[i] = unused + 1;
  unused = 77;
  out[i] += 1;  // end
}

int main() {
  int* out;
  __half* halves;
  cudaMalloc(&out, 34 * sizeof(int));
  cudaMalloc(&halves, 32 * sizeof(__half));
  cudaMemset(out, 0, 34 * sizeof(int));
  cudaMemset(halves, 0, 32 * sizeof(__half));
  paths<<<1, 32>>>(out, out + 32, out + 33, halves);
  cudaFree(out);
  cudaFree(halves);
}
