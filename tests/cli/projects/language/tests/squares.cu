#include "core.cuh"

__global__ void add_square_of(int value) { total += square(value); }

int main() {
  add_squares_below(4);
  add_square_of<<<1, 1>>>(5);
  return cudaDeviceSynchronize() == cudaSuccess && total == 100 + 14 + 25 ? 0 : 1;
}
