constexpr int kDays = 366;

// `totals` has kDays elements, which start at 0.
__global__ void add_sales(const int* days, const int* amounts, int n, int* totals) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&totals[days[i]], amounts[i]);
  }
}
