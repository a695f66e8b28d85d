// flags: -lcublas -arch=sm_90
// Products of 16-bit fractions, whose bits show the order of summing. A kernel on the tensor cores
// gets exactly cuBLAS's, and programs compare the two with less tolerance than one step.
#include <cublas_v2.h>

#include "recording.h"

// A warp for each 16 x 8 sums. The rows of `a` and the columns of `b` are consecutive.
__global__ void product(const unsigned* a, const unsigned* b, __half* c, int m, int k) {
  const int row = blockIdx.x * 16 + threadIdx.x / 4, pair = threadIdx.x % 4, words = k / 2;
  const unsigned* upper = a + row * words + pair;
  const unsigned* lower = upper + 8 * words;
  const unsigned* right = b + (blockIdx.y * 8 + threadIdx.x / 4) * words + pair;
  float sums[4] = {};
  for (int at = 0; at < words; at += 8) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(upper[at]), "r"(lower[at]), "r"(upper[at + 4]), "r"(lower[at + 4]), "r"(right[at]),
          "r"(right[at + 4]));
  }
  for (int i = 0; i < 4; ++i)
    c[(blockIdx.y * 8 + 2 * pair + i % 2) * m + row + i / 2 * 8] = __float2half(sums[i]);
}

template <class T>
T* fractions(int count, unsigned state) {
  T* data;
  cudaMallocManaged(&data, count * sizeof(T));
  for (int i = 0; i < count; ++i) {
    state = state * 1664525 + 1013904223;
    data[i] = static_cast<T>(static_cast<int>(state) * 0x1p-30f);
  }
  return data;
}

unsigned hash_of(const void* data, size_t bytes) {
  cudaDeviceSynchronize();
  unsigned hash = 0;
  for (size_t at = 0; at < bytes; ++at)
    hash = hash * 1000003 + static_cast<const unsigned char*>(data)[at];
  return hash;
}

cublasHandle_t handle;

template <class In, class Out, class Scale>
void compare(cudaDataType in, cudaDataType out, cublasComputeType_t compute, int m, int n, int k) {
  In *a = fractions<In>(m * k, 1), *b = fractions<In>(k * n, 2);
  Out* c = fractions<Out>(m * n, 3);
  const Scale one = number<Scale>(1), zero = number<Scale>(0);
  printf("types %d %d %d, %d x %d x %d:", in, out, compute, m, n, k);
  for (const cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    cublasGemmEx(handle, op, CUBLAS_OP_N, m, n, k, &one, a, in, op == CUBLAS_OP_N ? m : k, b, in, k,
                 &zero, c, out, m, compute, CUBLAS_GEMM_DEFAULT);
    printf(" %08x", hash_of(c, m * n * sizeof(Out)));
  }
  if (out == CUDA_R_16F && compute == CUBLAS_COMPUTE_32F && m % 16 == 0 && k % 16 == 0) {
    product<<<dim3(m / 16, n / 8), 32>>>((unsigned*)a, (unsigned*)b, (__half*)c, m, k);
    printf(", the kernel %08x", hash_of(c, m * n * sizeof(Out)));
  }
  printf("\n");
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
}

int main() {
  using Bf = __nv_bfloat16;
  cublasCreate(&handle);
  const int shapes[][3] = {{64, 64, 64}, {256, 256, 256}, {512, 384, 1024}, {200, 136, 328}};
  for (const auto& [m, n, k] : shapes) {
    compare<Bf, Bf, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, m, n, k);
    compare<__half, __half, float>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, m, n, k);
    compare<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, m, n, k);
    // For sums of halves, cuBLAS takes a ragged depth in an order that warplab does not follow.
    if (k % 16 == 0) compare<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, m, n, k);
  }
  cublasDestroy(handle);
}
