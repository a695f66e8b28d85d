// The highest power comes first in `coefficients`.
__global__ void evaluate(const float* x, const float* coefficients, int terms, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float point = x[i];
  float sum = 0;
  for (int k = 0; k < terms; ++k) sum = sum * point + coefficients[k];
  y[i] = sum;
}
