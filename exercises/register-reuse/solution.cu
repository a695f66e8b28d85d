#include <cmath>

constexpr int kEach = 4;

// There is a thread for every kEach queries.
__global__ void nearest(const float* queries, int n, const float* points, int count,
                        float* distances) {
  const int first = blockIdx.x * blockDim.x * kEach + threadIdx.x;
  float query[kEach], best[kEach];
  for (int q = 0; q < kEach; ++q) {
    const int i = first + q * blockDim.x;
    query[q] = i < n ? queries[i] : 0;
    best[q] = INFINITY;
  }
  for (int k = 0; k < count; ++k) {
    const float point = points[k];
    for (int q = 0; q < kEach; ++q) best[q] = fminf(best[q], fabsf(point - query[q]));
  }
  for (int q = 0; q < kEach; ++q) {
    const int i = first + q * blockDim.x;
    if (i < n) distances[i] = best[q];
  }
}
