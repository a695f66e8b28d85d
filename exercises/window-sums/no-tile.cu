constexpr int kThreads = 128;
constexpr int kRadius = 8;

// Blocks have kThreads threads, and there is a thread for every element.
__global__ void window_sums(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int sum = 0;
  for (int at = max(i - kRadius, 0); at <= min(i + kRadius, n - 1); ++at) sum += in[at];
  out[i] = sum;
}
