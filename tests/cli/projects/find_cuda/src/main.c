#include <cuda_runtime.h>

void double_on_device(int* value);

int main(void) {
  int value = 21;
  void* copy = NULL;
  cudaMalloc(&copy, sizeof value);
  cudaMemcpy(copy, &value, sizeof value, cudaMemcpyHostToDevice);
  double_on_device(copy);
  cudaMemcpy(&value, copy, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(copy);
  return value == 42 ? 0 : 1;
}
