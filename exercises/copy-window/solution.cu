// One thread for every four floats. Both arrays come from cudaMalloc.
__global__ void copy_window(const float* in, int start, float* out, int quads) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= quads) return;
  if (start % 4 == 0) {
    reinterpret_cast<float4*>(out)[i] = reinterpret_cast<const float4*>(in + start)[i];
  } else {
    for (int at = i; at < 4 * quads; at += quads) out[at] = in[start + at];
  }
}
