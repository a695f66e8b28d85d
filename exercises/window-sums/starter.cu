constexpr int kThreads = 128;
constexpr int kRadius = 8;

// Blocks have kThreads threads, and there is a thread for every element.
__global__ void window_sums(const int* in, int* out, int n) {
  // TODO
}
