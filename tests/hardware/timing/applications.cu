// Ladders of the kinds of kernel that applications have. A kernel's name starts with its ladder's,
// and all versions in a ladder do the same job.
#include <cstdio>
#include <vector>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

constexpr int kSide = 2048, kCells = kSide * kSide, kMillion = 1 << 20;

__device__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ float warp_sum(float v) {
    for (int offset = 16; offset > 0; offset /= 2) v += __shfl_xor_sync(~0u, v, offset);
    return v;
}

// Layer normalisation of 4096 rows.
constexpr int kWidth = 1024;
__global__ void norm_thread_per_row(const float* in, float* out) {
    const float* x = in + column() * kWidth;
    float mean = 0, spread = 0;
    for (int k = 0; k < kWidth; ++k) mean += x[k] / kWidth;
    for (int k = 0; k < kWidth; ++k) spread += (x[k] - mean) * (x[k] - mean);
    for (int k = 0; k < kWidth; ++k) out[column() * kWidth + k] = (x[k] - mean) * rsqrtf(spread);
}
__global__ void norm_warp_per_row(const float* in, float* out, int width) {
    const int first = column() / 32 * width, lane = threadIdx.x % 32;
    float mean = 0, spread = 0;
    for (int k = lane; k < width; k += 32) mean += in[first + k];
    mean = warp_sum(mean) / width;
    for (int k = lane; k < width; k += 32) spread += (in[first + k] - mean) * (in[first + k] - mean);
    const float scale = rsqrtf(warp_sum(spread));
    for (int k = lane; k < width; k += 32) out[first + k] = (in[first + k] - mean) * scale;
}
__device__ float tree_sum(float v, float* scratch) {
    scratch[threadIdx.x] = v;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) scratch[threadIdx.x] += scratch[threadIdx.x + half];
    }
    __syncthreads();
    return scratch[0];
}
__global__ void norm_thread_per_value(const float* in, float* out) {
    __shared__ float sums[kWidth], squares[kWidth];
    const float centred = in[column()] - tree_sum(in[column()], sums) / kWidth;
    out[column()] = centred * rsqrtf(tree_sum(centred * centred, squares));
}

// A sparse matrix times a vector, with 32 entries in each of 65536 rows.
constexpr int kRows = 65536, kEntries = 32;
__global__ void sparse_scalar(const int* starts, const int* columns, const float* a, const float* x, float* y) {
    float sum = 0;
    for (int k = starts[column()]; k < starts[column() + 1]; ++k) sum += a[k] * x[columns[k]];
    y[column()] = sum;
}
__global__ void sparse_vector(const int* starts, const int* columns, const float* a, const float* x, float* y) {
    const int r = column() / 32;
    float sum = 0;
    for (int k = starts[r] + threadIdx.x % 32; k < starts[r + 1]; k += 32) sum += a[k] * x[columns[k]];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) y[r] = sum;
}
__global__ void sparse_ell(const int* columns, const float* a, const float* x, float* y, int entries) {
    float sum = 0;
    for (int k = 0; k < entries; ++k) sum += a[k * kRows + column()] * x[columns[k * kRows + column()]];
    y[column()] = sum;
}

// A seven-point stencil on a cube.
constexpr int kEdge = 160;
__device__ void relax(const float* u, float* v, int x, int y, int z) {
    if (x == 0 || y == 0 || z == 0 || x == kEdge - 1 || y == kEdge - 1 || z == kEdge - 1) return;
    const int at = (z * kEdge + y) * kEdge + x;
    v[at] = (u[at - 1] + u[at + 1] + u[at - kEdge] + u[at + kEdge] + u[at - kEdge * kEdge] + u[at + kEdge * kEdge]) * 0.125f + u[at] * 0.25f;
}
__global__ void cube_z_fastest(const float* u, float* v) { relax(u, v, blockIdx.z, row(), column()); }
__global__ void cube_x_fastest(const float* u, float* v) { relax(u, v, column(), row(), blockIdx.z); }
__global__ void cube_marching(const float* u, float* v, int depth) {
    for (int z = 0; z < depth; ++z) relax(u, v, column(), row(), z);
}

// Products of matrices whose size the kernel must check.
__global__ void product_plain(const float* a, const float* b, float* c, int n) {
    if (row() >= n || column() >= n) return;
    for (int k = 0; k < n; ++k) c[row() * n + column()] += a[row() * n + k] * b[k * n + column()];
}
template <int kRowsEach>
__global__ void product_guarded(const float* a, const float* b, float* c, int n) {
    __shared__ float left[32][32], right[32][32];
    const int x = threadIdx.x, col = blockIdx.x * 32 + x;
    float sums[kRowsEach] = {};
    for (int start = 0; start < n; start += 32) {
        for (int i = 0; i < kRowsEach; ++i) {
            const int y = threadIdx.y * kRowsEach + i, r = blockIdx.y * 32 + y;
            left[y][x] = r < n && start + x < n ? a[r * n + start + x] : 0;
            right[y][x] = start + y < n && col < n ? b[(start + y) * n + col] : 0;
        }
        __syncthreads();
        for (int k = 0; k < 32; ++k) {
            for (int i = 0; i < kRowsEach; ++i) sums[i] += left[threadIdx.y * kRowsEach + i][k] * right[k][x];
        }
        __syncthreads();
    }
    for (int i = 0; i < kRowsEach; ++i) {
        const int r = blockIdx.y * 32 + threadIdx.y * kRowsEach + i;
        if (r < n && col < n) c[r * n + col] = sums[i];
    }
}

// FP16 products on Tensor Cores.
namespace wmma = nvcuda::wmma;
using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;
__global__ void tensor_direct(const half* a, const half* b, float* c, int n) {
    const int top = row() * 16, side = column() / 32 * 16;
    Left left;
    Right right;
    Sums sums;
    wmma::fill_fragment(sums, 0);
    for (int k = 0; k < n; k += 16) {
        wmma::load_matrix_sync(left, a + top * n + k, n);
        wmma::load_matrix_sync(right, b + side * n + k, n);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::store_matrix_sync(c + top * n + side, sums, n, wmma::mem_row_major);
}
template <int kPitch>
__global__ void tensor_staged(const half* a, const half* b, float* c, int n) {
    __shared__ alignas(32) half lefts[64][kPitch], rights[64][kPitch];
    const int warp = threadIdx.x / 32, top = warp / 2 * 32, side = warp % 2 * 32;
    Sums sums[2][2];
    for (int i = 0; i < 4; ++i) wmma::fill_fragment(sums[i / 2][i % 2], 0);
    for (int start = 0; start < n; start += 64) {
        for (int down = 0; down < 64; down += 16) {
            const int y = down + threadIdx.x / 8, x = threadIdx.x % 8 * 8;
            *(int4*)&lefts[y][x] = *(const int4*)&a[(blockIdx.y * 64 + y) * n + start + x];
            *(int4*)&rights[y][x] = *(const int4*)&b[(blockIdx.x * 64 + y) * n + start + x];
        }
        __syncthreads();
        for (int k = 0; k < 64; k += 16) {
            Left left[2];
            Right right[2];
            for (int i = 0; i < 2; ++i) {
                wmma::load_matrix_sync(left[i], &lefts[top + 16 * i][k], kPitch);
                wmma::load_matrix_sync(right[i], &rights[side + 16 * i][k], kPitch);
            }
            for (int i = 0; i < 4; ++i) wmma::mma_sync(sums[i / 2][i % 2], left[i / 2], right[i % 2], sums[i / 2][i % 2]);
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i) {
        float* corner = c + (blockIdx.y * 64 + top + i / 2 * 16) * n + blockIdx.x * 64 + side + i % 2 * 16;
        wmma::store_matrix_sync(corner, sums[i / 2][i % 2], n, wmma::mem_row_major);
    }
}

// An activation function, 16 times over.
template <class Real>
__global__ void activate_library(const float* in, float* out) {
    Real v = in[column()];
    for (int i = 0; i < 16; ++i) v = v / (1 + exp(-v)) + Real(0.5);
    out[column()] = v;
}
__global__ void activate_intrinsics(const float* in, float* out) {
    float v = in[column()];
    for (int i = 0; i < 16; ++i) v = __fdividef(v, 1 + __expf(-v)) + 0.5f;
    out[column()] = v;
}

// Keeping the values above a half.
__global__ void keep_global_counter(const float* in, float* out, int* count) {
    if (in[column()] > 0.5f) out[atomicAdd(count, 1)] = in[column()];
}
__global__ void keep_block_counter(const float* in, float* out, int* count) {
    __shared__ int kept, first;
    if (threadIdx.x == 0) kept = 0;
    __syncthreads();
    const float v = in[column()];
    const int place = v > 0.5f ? atomicAdd(&kept, 1) : -1;
    __syncthreads();
    if (threadIdx.x == 0) first = atomicAdd(count, kept);
    __syncthreads();
    if (place >= 0) out[first + place] = v;
}

// Moving particles.
struct Particle { float x, y, z, u, v, w, mass, charge; };
__global__ void move_structures(Particle* all) {
    Particle& p = all[column()];
    p.x += p.u;
    p.y += p.v;
    p.z += p.w;
}
__global__ void move_arrays(float* all) {
    for (int axis = 0; axis < 3; ++axis) all[axis * kMillion + column()] += all[(axis + 3) * kMillion + column()];
}

// Brightening 16 million bytes.
__global__ void bytes_single(unsigned char* image) { image[column()] = min(image[column()] + 9, 255); }
__global__ void bytes_fours(unsigned* image) { image[column()] = __vaddus4(image[column()], 0x09090909); }
__global__ void bytes_sixteens(uint4* image) {
    const uint4 v = image[column()];
    image[column()] = {__vaddus4(v.x, 0x09090909), __vaddus4(v.y, 0x09090909), __vaddus4(v.z, 0x09090909), __vaddus4(v.w, 0x09090909)};
}

// Sorting each 512 values.
template <class Values>
__device__ void bitonic(Values values) {
    for (int size = 2; size <= 512; size *= 2) {
        for (int gap = size / 2; gap > 0; gap /= 2) {
            const int own = threadIdx.x, other = own ^ gap;
            if (other > own && (values[own] > values[other]) == ((own & size) == 0)) {
                const float held = values[own];
                values[own] = values[other];
                values[other] = held;
            }
            __syncthreads();
        }
    }
}
__global__ void sort_global(const float* in, float* out) {
    out[column()] = in[column()];
    __syncthreads();
    bitonic(out + blockIdx.x * 512);
}
__global__ void sort_shared(const float* in, float* out) {
    __shared__ float values[512];
    values[threadIdx.x] = in[column()];
    __syncthreads();
    bitonic(values);
    out[column()] = values[threadIdx.x];
}
__global__ void sort_ranks(const float* in, float* out) {
    __shared__ float values[512];
    const float own = values[threadIdx.x] = in[column()];
    __syncthreads();
    int rank = 0;
    for (int k = 0; k < 512; ++k) rank += values[k] < own || (values[k] == own && k < threadIdx.x);
    out[blockIdx.x * 512 + rank] = own;
}

// Turning a picture by an angle, with interpolation.
__global__ void turn_texture(cudaTextureObject_t picture, float* out, float c, float s) {
    const float x = column() - kSide / 2, y = row() - kSide / 2;
    out[row() * kSide + column()] = tex2D<float>(picture, c * x - s * y + kSide / 2, s * x + c * y + kSide / 2);
}
__global__ void turn_loads(const float* picture, float* out, float c, float s) {
    const float x = column() - kSide / 2, y = row() - kSide / 2;
    const float u = fminf(fmaxf(c * x - s * y + kSide / 2, 0), kSide - 2), v = fminf(fmaxf(s * x + c * y + kSide / 2, 0), kSide - 2);
    const float* p = picture + int(v) * kSide + int(u);
    const float a = u - int(u), b = v - int(v);
    out[row() * kSide + column()] = (p[0] * (1 - a) + p[1] * a) * (1 - b) + (p[kSide] * (1 - a) + p[kSide + 1] * a) * b;
}

// Adding one value from each block to a total.
__global__ void total_locked(const float* in, volatile float* total, int* lock) {
    const float sum = warp_sum(in[column()]);
    if (threadIdx.x != 0) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    *total = *total + sum;
    __threadfence();
    atomicExch(lock, 0);
}
__global__ void total_atomic(const float* in, float* total) {
    const float sum = warp_sum(in[column()]);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

// The Mandelbrot set.
template <class Real>
__global__ void escape_time(float* out) {
    const Real cx = column() * Real(3.0 / 1024) - 2, cy = row() * Real(3.0 / 1024) - Real(1.5);
    Real x = 0, y = 0;
    int steps = 0;
    for (; steps < 200 && x * x + y * y < 4; ++steps) {
        const Real next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    out[row() * 1024 + column()] = steps;
}

template <class T>
T* on_device(const std::vector<T>& values) {
    T* copy;
    cudaMalloc(&copy, values.size() * sizeof(T));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

int main() {
    unsigned seed = 1;
    const auto random = [&] { return (seed = seed * 1664525 + 1013904223) >> 8; };
    std::vector<float> values(kCells);
    for (float& value : values) value = random() / 16777216.0f;
    std::vector<int> starts(kRows + 1), columns(kRows * kEntries);
    for (int r = 0; r <= kRows; ++r) starts[r] = r * kEntries;
    for (int& entry : columns) entry = random() % kRows;
    const float* in = on_device(values);
    float* out = on_device(std::vector<float>(2 * kCells));
    int *start = on_device(starts), *index = on_device(columns), *counts = on_device(std::vector<int>(4));
    const half* halves = on_device(std::vector<half>(2 * kMillion, __float2half(0.25f)));

    norm_thread_per_row<<<4096 / 64, 64>>>(in, out);
    norm_warp_per_row<<<4096 / 4, 128>>>(in, out, kWidth);
    norm_thread_per_value<<<4096, kWidth>>>(in, out);

    sparse_scalar<<<kRows / 128, 128>>>(start, index, in, in + 2 * kMillion, out);
    sparse_vector<<<kRows / 4, 128>>>(start, index, in, in + 2 * kMillion, out);
    sparse_ell<<<kRows / 128, 128>>>(index, in, in + 2 * kMillion, out, kEntries);

    cube_z_fastest<<<dim3(kEdge / 32, kEdge / 8, kEdge), dim3(32, 8)>>>(in, out);
    cube_x_fastest<<<dim3(kEdge / 32, kEdge / 8, kEdge), dim3(32, 8)>>>(in, out);
    cube_marching<<<dim3(kEdge / 32, kEdge / 8), dim3(32, 8)>>>(in, out, kEdge);

    product_plain<<<dim3(32, 32), dim3(16, 16)>>>(in, in + kMillion, out, 500);
    product_guarded<1><<<dim3(16, 16), dim3(32, 32)>>>(in, in + kMillion, out, 500);
    product_guarded<8><<<dim3(16, 16), dim3(32, 4)>>>(in, in + kMillion, out, 500);

    tensor_direct<<<dim3(12, 12), dim3(128, 4)>>>(halves, halves + kMillion, out, 768);
    for (auto kernel : {tensor_staged<64>, tensor_staged<72>}) kernel<<<dim3(12, 12), 128>>>(halves, halves + kMillion, out, 768);

    for (auto kernel : {activate_library<double>, activate_library<float>, activate_intrinsics}) kernel<<<kMillion / 256, 256>>>(in, out);

    keep_global_counter<<<kCells / 256, 256>>>(in, out, counts);
    keep_block_counter<<<kCells / 256, 256>>>(in, out, counts + 1);

    move_structures<<<kMillion / 256, 256>>>(reinterpret_cast<Particle*>(out));
    move_arrays<<<kMillion / 256, 256>>>(out);

    bytes_single<<<16 * kMillion / 256, 256>>>(reinterpret_cast<unsigned char*>(out));
    bytes_fours<<<4 * kMillion / 256, 256>>>(reinterpret_cast<unsigned*>(out));
    bytes_sixteens<<<kMillion / 256, 256>>>(reinterpret_cast<uint4*>(out));

    for (auto kernel : {sort_global, sort_shared, sort_ranks}) kernel<<<528, 512>>>(in, out);

    cudaArray_t array;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&array, &format, kSide, kSide);
    cudaMemcpy2DToArray(array, 0, 0, values.data(), kSide * 4, kSide * 4, kSide, cudaMemcpyHostToDevice);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t picture;
    cudaCreateTextureObject(&picture, &resource, &sampling, nullptr);
    turn_texture<<<dim3(kSide / 32, kSide / 8), dim3(32, 8)>>>(picture, out, 0.28f, 0.96f);
    turn_loads<<<dim3(kSide / 32, kSide / 8), dim3(32, 8)>>>(in, out, 0.28f, 0.96f);

    total_locked<<<1024, 32>>>(in, out, counts + 2);
    total_atomic<<<1024, 32>>>(in, out);

    escape_time<double><<<dim3(64, 64), dim3(16, 16)>>>(out);
    escape_time<float><<<dim3(64, 64), dim3(16, 16)>>>(out);
    escape_time<float><<<dim3(256, 512), dim3(4, 2)>>>(out);

    const bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
    std::puts(ok ? "ok" : "failed");
    return !ok;
}
