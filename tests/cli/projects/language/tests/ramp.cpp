#include <cuda_runtime.h>

#include <cstdlib>

void ramp(int* values, int count);

int main(int /*count*/, char** arguments) {
  int* values = nullptr;
  cudaMalloc(&values, 8 * sizeof(int));
  ramp(values, std::atoi(arguments[1]));
  int last = 0;
  cudaMemcpy(&last, values + 7, sizeof last, cudaMemcpyDeviceToHost);
  cudaFree(values);
  return last == 21 ? 0 : 1;
}
