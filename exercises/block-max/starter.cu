#include <cmath>

constexpr int kThreads = 256;

// Blocks have kThreads threads, and there is a thread for every element.
__global__ void block_max(const float* in, float* out, int n) {
  // TODO
}
