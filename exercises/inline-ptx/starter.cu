__device__ int at_most(int value, int limit) {
  int result;
  asm("{ .reg .pred above;\n"
      "  setp.gt.u32 above, %1, %2;\n"
      "  selp.b32 %0, %2, %1, above; }"
      : "=r"(result)
      : "r"(value), "r"(limit));
  return result;
}

__global__ void clip(int* values, int limit, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = at_most(values[i], limit);
}
