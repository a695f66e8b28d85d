// One warp moves one WMMA fragment, or makes one copy that no register sees.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda::wmma;

// Every element is used, and the result is stored only where no launch reaches.
template <class Fragment>
__device__ void use(const Fragment& held, float* out) {
    float sum = 0;
    for (int i = 0; i < held.num_elements; ++i) sum += float(held.x[i]);
    if (sum == 12345) *out = sum;
}

template <bool kShared, class T>
__device__ T* place(void* global) {
    extern __shared__ __align__(128) char tile[];
    return reinterpret_cast<T*>(kShared ? tile : global);
}

template <bool kShared, class Use, class T, class Layout, int kPitch, int K = 16, class Stored = T, int M = 16, int N = 16>
__global__ void operand(void* in, float* out) {
    fragment<Use, M, N, K, T, Layout> held;
    load_matrix_sync(held, place<kShared, Stored>(in), kPitch);
    use(held, out);
}
template <bool kShared, class T, layout_t kLayout, int kPitch>
__global__ void load_sums(void* in, float* out) {
    fragment<accumulator, 16, 16, 16, T> held;
    load_matrix_sync(held, place<kShared, T>(in), kPitch, kLayout);
    use(held, out);
}
template <bool kShared, class T, layout_t kLayout, int kPitch>
__global__ void store_sums(void* in, float*) {
    fragment<accumulator, 16, 16, 16, T> held;
    for (int i = 0; i < held.num_elements; ++i) held.x[i] = float(threadIdx.x + i);
    store_matrix_sync(place<kShared, T>(in), held, kPitch, kLayout);
}
template <int kBytes, int kStride>
__global__ void copy_async(void* in, float*) {
    __pipeline_memcpy_async(place<true, char>(in) + threadIdx.x * kBytes * kStride, (char*)in + threadIdx.x * kBytes, kBytes);
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

template <bool kShared, int kPitch>
void run_all(void* in, float* out) {
    constexpr int kBytePitch = kPitch / 8 * 16;
    for (auto kernel : {
             operand<kShared, matrix_a, half, row_major, kPitch>, operand<kShared, matrix_a, half, col_major, kPitch>,
             operand<kShared, matrix_b, half, row_major, kPitch>, operand<kShared, matrix_b, half, col_major, kPitch>,
             operand<kShared, matrix_a, __nv_bfloat16, row_major, kPitch>, operand<kShared, matrix_b, __nv_bfloat16, row_major, kPitch>,
             operand<kShared, matrix_a, half, row_major, kPitch, 16, half, 32, 8>, operand<kShared, matrix_b, half, row_major, kPitch, 16, half, 32, 8>,
             operand<kShared, matrix_a, signed char, row_major, kBytePitch>, operand<kShared, matrix_b, signed char, row_major, kBytePitch>,
             operand<kShared, matrix_a, precision::tf32, row_major, kPitch, 8, float>, operand<kShared, matrix_b, precision::tf32, row_major, kPitch, 8, float>,
             load_sums<kShared, float, mem_row_major, kPitch>, load_sums<kShared, float, mem_col_major, kPitch>,
             load_sums<kShared, half, mem_row_major, kPitch>, load_sums<kShared, half, mem_col_major, kPitch>,
             store_sums<kShared, float, mem_row_major, kPitch>, store_sums<kShared, float, mem_col_major, kPitch>,
             store_sums<kShared, half, mem_row_major, kPitch>, store_sums<kShared, half, mem_col_major, kPitch>}) {
        kernel<<<1, 32, 16384>>>(in, out);
    }
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 16384);
    cudaMalloc(&out, 4);
    cudaMemset(in, 0, 16384);
    run_all<false, 64>(in, out);
    run_all<true, 64>(in, out);
    run_all<true, 72>(in, out);
    for (auto kernel : {copy_async<4, 1>, copy_async<4, 2>, copy_async<8, 1>, copy_async<16, 1>, copy_async<16, 8>}) kernel<<<1, 32, 16384>>>(in, out);
    const bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
    std::puts(ok ? "ok" : "failed");
    return !ok;
}
