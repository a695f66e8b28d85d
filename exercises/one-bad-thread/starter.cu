__global__ void translate(const signed char* text, const int* table, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int code = text[i];
  out[i] = table[code];
}
