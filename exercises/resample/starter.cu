__global__ void resample(const int* in, int in_size, int* out, int out_size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= out_size) return;
  const size_t source = i * in_size / out_size;
  out[i] = in[source];
}
