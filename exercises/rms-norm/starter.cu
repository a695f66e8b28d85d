#include <cmath>

constexpr int kThreads = 128;
constexpr float kEpsilon = 1e-5f;

// One block of kThreads threads for each row.
__global__ void rms_norm(const float* x, const float* weight, float* y, int columns) {
  // TODO
}
