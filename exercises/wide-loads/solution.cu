__global__ void negate(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (4 * i + 3 < n) {
    const float4 quad = reinterpret_cast<const float4*>(in)[i];
    reinterpret_cast<float4*>(out)[i] = make_float4(-quad.x, -quad.y, -quad.z, -quad.w);
  } else {
    for (int at = 4 * i; at < n; ++at) out[at] = -in[at];
  }
}
