__global__ void tint(float* rgb, float red, float green, float blue, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int at = i; at < 3 * n; at += gridDim.x * blockDim.x) {
    const int colour = at % 3;
    rgb[at] *= colour == 0 ? red : colour == 1 ? green : blue;
  }
}
