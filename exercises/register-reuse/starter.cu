#include <cmath>

constexpr int kEach = 4;

// There is a thread for every kEach queries.
__global__ void nearest(const float* queries, int n, const float* points, int count,
                        float* distances) {
  const int first = blockIdx.x * blockDim.x * kEach + threadIdx.x;
  for (int q = 0; q < kEach; ++q) {
    const int i = first + q * blockDim.x;
    if (i >= n) return;
    const float query = queries[i];
    float best = INFINITY;
    for (int k = 0; k < count; ++k) best = fminf(best, fabsf(points[k] - query));
    distances[i] = best;
  }
}
