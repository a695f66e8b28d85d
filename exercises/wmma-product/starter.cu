#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

// Each block is one warp. It makes the 16 x 16 tile of C in tile row blockIdx.y and tile column
// blockIdx.x.
__global__ void multiply(const half* a, const half* b, float* c, int n, int k) {
  // TODO
}
