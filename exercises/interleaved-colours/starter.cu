__global__ void tint(float* rgb, float red, float green, float blue, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  rgb[3 * i] *= red;
  rgb[3 * i + 1] *= green;
  rgb[3 * i + 2] *= blue;
}
