// The highest power comes first in `coefficients`.
__global__ void evaluate(const float* x, const float* coefficients, int terms, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  y[i] = 0;
  for (int k = 0; k < terms; ++k) y[i] = y[i] * x[i] + coefficients[k];
}
