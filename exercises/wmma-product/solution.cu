#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

// Each block is one warp. It makes the 16 x 16 tile of C in tile row blockIdx.y and tile column
// blockIdx.x.
__global__ void multiply(const half* a, const half* b, float* c, int n, int k) {
  const int row = blockIdx.y * 16, column = blockIdx.x * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> from_b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int step = 0; step < k; step += 16) {
    wmma::load_matrix_sync(from_a, a + row * k + step, k);
    wmma::load_matrix_sync(from_b, b + step * n + column, n);
    wmma::mma_sync(sums, from_a, from_b, sums);
  }
  wmma::store_matrix_sync(c + row * n + column, sums, n, wmma::mem_row_major);
}
