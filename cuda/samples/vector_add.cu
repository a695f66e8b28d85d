// Adds two vectors. The kernel is far faster than a CPU, yet the whole job can be slower: every
// byte first has to cross the bus, and is used only once.
#include <cmath>

#include "../common/ladder.cuh"
#include "../common/random.cuh"

// #region kernel
template <class T>
__global__ void vector_add(const T* a, const T* b, T* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];  // The last block usually has threads to spare.
}
// #endregion kernel

// #region launch
template <class T>
void add_on_gpu(const T* a, const T* b, T* sum, int n) {
  constexpr int kThreads = 256;
  vector_add<<<ceil_div(n, kThreads), kThreads>>>(a, b, sum, n);
  CUDA_CHECK(cudaGetLastError());
}
// #endregion launch

// #region grid_stride
// Any grid will do: each thread steps through the vector by the size of the grid.
template <class T>
__global__ void vector_add_grid_stride(const T* a, const T* b, T* sum, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum[i] = a[i] + b[i];
  }
}
// #endregion grid_stride

// The three vectors of one addition, in one kind of memory.
template <class T, Memory kMemory>
struct Vectors {
  explicit Vectors(int n) : a(n), b(n), sum(n) {}
  Buffer<T, kMemory> a, b, sum;
};

template <class T>
struct Addition {
  using Shape = int;
  static constexpr const char* kUnit = "GB/s";

  explicit Addition(int size) : n(size), device(n), sum(n), expected(n) {
    for (float value : random_floats(n, 1, 1000)) a.push_back(static_cast<T>(value));
    for (float value : random_floats(n, 2, 1000)) b.push_back(static_cast<T>(value));
    for (int i = 0; i < n; ++i) expected[i] = a[i] + b[i];
  }

  std::string describe() const {
    return std::to_string(n) + " elements of " + std::to_string(sizeof(T)) + " bytes";
  }
  double work() const { return 3e-9 * n * sizeof(T); }

  int n;
  Vectors<T, Memory::kDevice> device;
  std::vector<T> a, b, sum, expected;
};

// The data is on the GPU already, and stays there.
template <class T>
struct OnDevice : Addition<T> {
  explicit OnDevice(int size) : Addition<T>(size) {
    this->device.a.upload(this->a);
    this->device.b.upload(this->b);
  }
  void reset() { this->device.sum.poison(); }
  bool correct() const { return this->device.sum.download() == this->expected; }
};

// The data starts on the host, and the result must end there.
struct EndToEnd : Addition<float> {
  explicit EndToEnd(int size) : Addition(size), pinned(n), unified(n) {
    std::copy(a.begin(), a.end(), pinned.a.data());
    std::copy(b.begin(), b.end(), pinned.b.data());
  }

  void reset() {
    device.a.poison();
    device.b.poison();
    device.sum.poison();
    CUDA_CHECK(cudaDeviceSynchronize());
    // Writing unified memory from the host also brings its pages back there.
    std::copy(a.begin(), a.end(), unified.a.data());
    std::copy(b.begin(), b.end(), unified.b.data());
    for (float* output : {sum.data(), pinned.sum.data(), unified.sum.data()}) {
      std::fill_n(output, n, NAN);
    }
  }
  bool correct() const { return std::equal(expected.begin(), expected.end(), result); }

  Vectors<float, Memory::kPinned> pinned;
  Vectors<float, Memory::kUnified> unified;
  const float* result = nullptr;
};

// #region cpu
void on_cpu(EndToEnd& p) {
  for (int i = 0; i < p.n; ++i) p.sum[i] = p.a[i] + p.b[i];
  p.result = p.sum.data();
}
// #endregion cpu

// #region copies
void add_with_copies(const float* a, const float* b, float* sum, EndToEnd& p) {
  const size_t bytes = p.n * sizeof(float);
  CUDA_CHECK(cudaMemcpy(p.device.a.data(), a, bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(p.device.b.data(), b, bytes, cudaMemcpyHostToDevice));
  add_on_gpu(p.device.a.data(), p.device.b.data(), p.device.sum.data(), p.n);
  CUDA_CHECK(cudaMemcpy(sum, p.device.sum.data(), bytes, cudaMemcpyDeviceToHost));
  p.result = sum;
}
// #endregion copies

// #region pageable
// The system may move ordinary memory, so the driver copies it through a pinned buffer of its own.
void from_pageable(EndToEnd& p) { add_with_copies(p.a.data(), p.b.data(), p.sum.data(), p); }
// #endregion pageable

// #region pinned
// The GPU reads and writes pinned memory directly.
void from_pinned(EndToEnd& p) {
  add_with_copies(p.pinned.a.data(), p.pinned.b.data(), p.pinned.sum.data(), p);
}
// #endregion pinned

// A unified result is not back on the host until the host has touched each of its pages.
void touch_pages(const volatile float* values, int n) {
  constexpr int kFloatsPerPage = 1024;
  for (int i = 0; i < n; i += kFloatsPerPage) {
    [[maybe_unused]] const float value = values[i];
  }
}

// #region unified
// No copies to write: a page moves when the other side faults on it, and the kernel waits.
void from_unified(EndToEnd& p) {
  add_on_gpu(p.unified.a.data(), p.unified.b.data(), p.unified.sum.data(), p.n);
  CUDA_CHECK(cudaDeviceSynchronize());
  touch_pages(p.unified.sum.data(), p.n);
  p.result = p.unified.sum.data();
}
// #endregion unified

void prefetch(const Buffer<float, Memory::kUnified>& buffer, int device) {
#if CUDART_VERSION >= 13000
  const cudaMemLocation where = {
      device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
  CUDA_CHECK(cudaMemPrefetchAsync(buffer.data(), buffer.bytes(), where, 0));
#else
  CUDA_CHECK(cudaMemPrefetchAsync(buffer.data(), buffer.bytes(), device));
#endif
}

// #region prefetched
// Moving whole buffers ahead of their use avoids the faults.
void from_prefetched(EndToEnd& p) {
  for (const auto* buffer : {&p.unified.a, &p.unified.b, &p.unified.sum}) prefetch(*buffer, 0);
  add_on_gpu(p.unified.a.data(), p.unified.b.data(), p.unified.sum.data(), p.n);
  prefetch(p.unified.sum, cudaCpuDeviceId);
  CUDA_CHECK(cudaDeviceSynchronize());
  touch_pages(p.unified.sum.data(), p.n);
  p.result = p.unified.sum.data();
}
// #endregion prefetched

template <class T>
Versions<OnDevice<T>> kernels() {
  const auto one_each = [](OnDevice<T>& p) {
    add_on_gpu(p.device.a.data(), p.device.b.data(), p.device.sum.data(), p.n);
  };
  const int full_chip = gpu().multiProcessorCount * resident_blocks(vector_add_grid_stride<T>, 256);
  const auto grid_stride = [=](OnDevice<T>& p) {
    vector_add_grid_stride<<<std::min(full_chip, ceil_div(p.n, 256)), 256>>>(
        p.device.a.data(), p.device.b.data(), p.device.sum.data(), p.n);
  };
  return {{"one_each", "the start: one thread for each element", one_each},
          {"grid_stride", "removes the tie between the grid and the size", grid_stride}};
}

int main(int argc, char** argv) {
  Options options(argc, argv, "Adds two vectors, with and without the cost of moving them.");
  const int size = options.number("--size", "elements in a vector", {1 << 24, 1 << 20, 3000});
  Ladder ladder(options);

  const Versions<EndToEnd> end_to_end = {
      {"cpu", "reference: one core, and no transfers", on_cpu},
      {"pageable", "the start: copy in, add, copy out", from_pageable},
      {"pinned", "removes the driver's extra copy", from_pinned},
      {"unified", "removes the copy calls, but adds page faults", from_unified},
      {"prefetched", "removes the page faults", from_prefetched,
       gpu().concurrentManagedAccess ? "" : "paging on demand, which Windows lacks"},
  };
  const std::vector<int> awkward = {1, 255, 1001};
  ladder.check(kernels<int>(), awkward);
  ladder.check(kernels<double>(), awkward);
  ladder.check(end_to_end, awkward);
  ladder.time("kernel", kernels<float>(), size);
  ladder.time("end_to_end", end_to_end, size, Clock::kHost);
  return ladder.finish();
}
