#include "core.cuh"

__managed__ int total = 100;

static __global__ void add_square() { atomicAdd(&total, square(threadIdx.x)); }

void add_squares_below(int limit) { add_square<<<1, limit>>>(); }
