// The 3D grid has a thread for every cell.
__global__ void subtract_background(const int* in, const int* background, int* out, int width,
                                    int height, int depth) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= width || y >= height || z >= depth) return;
  const int cell = (z * height + y) * width + x;
  out[cell] = in[cell] - background[y * width + x];
}
