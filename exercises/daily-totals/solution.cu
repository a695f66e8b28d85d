constexpr int kDays = 366;

// `totals` has kDays elements, which start at 0.
__global__ void add_sales(const int* days, const int* amounts, int n, int* totals) {
  __shared__ int own[kDays];
  for (int day = threadIdx.x; day < kDays; day += blockDim.x) own[day] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&own[days[i]], amounts[i]);
  }
  __syncthreads();
  for (int day = threadIdx.x; day < kDays; day += blockDim.x) atomicAdd(&totals[day], own[day]);
}
