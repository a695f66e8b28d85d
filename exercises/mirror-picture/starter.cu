__global__ void mirror(const int* in, int* out, int width, int height) {
  // TODO
}
