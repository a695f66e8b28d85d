__global__ void differences(const int* readings, int* gaps, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < n) gaps[i] = readings[i + 1] - readings[i];
}
