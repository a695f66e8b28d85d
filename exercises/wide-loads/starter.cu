__global__ void negate(const float* in, float* out, int n) {
  // TODO
}
