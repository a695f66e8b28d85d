// What warplab costs apart from running kernels: untouched memory, tiny launches and more data.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>

__global__ void increment(int* counters) { counters[threadIdx.x]++; }

__global__ void halve(float* data) { data[blockIdx.x * blockDim.x + threadIdx.x] /= 2; }

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

double seconds_for_launches(int* counters, int launches) {
  const auto start = std::chrono::steady_clock::now();
  for (int launch = 0; launch < launches; launch++) increment<<<1, 32>>>(counters);
  cudaDeviceSynchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double seconds_for_floats(int blocks) {
  float* data = nullptr;
  cudaMalloc(&data, sizeof(float) * blocks * 256);
  cudaMemset(data, 0, sizeof(float) * blocks * 256);
  // The first touch of each page is the operating system's cost.
  halve<<<blocks, 256>>>(data);
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < 4; round++) halve<<<blocks, 256>>>(data);
  cudaDeviceSynchronize();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  cudaFree(data);
  return taken.count();
}

int main() {
  int* counters = nullptr;
  cudaMalloc(&counters, 32 * sizeof(int));
  cudaMemset(counters, 0, 32 * sizeof(int));
  const long before = peak_kilobytes();
  void* untouched = nullptr;
  cudaMalloc(&untouched, 40'000'000'000);
  std::printf("peak resident memory: %ld KB, and %ld KB after allocating 40 GB\n", before,
              peak_kilobytes());

  const double few = seconds_for_launches(counters, 100'000);
  const double many = seconds_for_launches(counters, 1'000'000);
  std::printf("100,000 tiny launches: %.2f s; ten times as many: %.1f times as long, peak %ld KB\n",
              few, many / few, peak_kilobytes());
  const double small = seconds_for_floats(100'000);
  const double large = seconds_for_floats(1'000'000);
  std::printf("102 MB of floats: %.3f s; ten times as many: %.1f times as long, peak %ld KB\n",
              small, large / small, peak_kilobytes());
  cudaFree(untouched);
  cudaFree(counters);
  return cudaGetLastError();
}
