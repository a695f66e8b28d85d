__global__ void twice(int* values) { values[threadIdx.x] *= 2; }

void scale(int* values, int n) {
  int* on_device;
  cudaMalloc(&on_device, n * sizeof(int));
  cudaMemcpy(on_device, values, n * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<1, n>>>(on_device);
  cudaMemcpy(values, on_device, n * sizeof(int), cudaMemcpyDeviceToHost);
}

int main() { return 0; }
