// Small programs for the profiler's tests. The argument chooses one.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#ifndef PITCH
#define PITCH 32
#endif

constexpr int kCount = 1 << 20;
constexpr size_t kBytes = kCount * sizeof(float);

__global__ void columns(float* data) {
  __shared__ float tile[32][PITCH];
  const int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = data[i];
  __syncthreads();
  data[i] = tile[threadIdx.x][threadIdx.y];  // <b>conflict</b>
}

__global__ void increment(float* data) { data[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

__global__ void raise_flags(float* flags) { flags[threadIdx.x % 64] = 1; }

__global__ void sum_rows(const float* rows, float* sums, int count, int step) {
  const int width = gridDim.x * blockDim.x, column = blockIdx.x * blockDim.x + threadIdx.x;
  for (int row = 0; row < count; ++row) sums[row * step + column] += rows[row * width + column];
}

__global__ void chase(const int* next, long long* cycles) {
  const long long start = clock64();
  int at = 0;
  for (int step = 0; step < 16; ++step) at = next[at + step * 1024];
  cycles[at] = clock64() - start;
}

void kernels(float* device) {
  std::vector<float> host(kCount);
  cudaMemcpy(device, host.data(), kBytes, cudaMemcpyHostToDevice);
  columns<<<kCount / 1024, dim3(32, 32)>>>(device);
  for (int round = 0; round < 3; ++round) increment<<<kCount / 256, 256>>>(device);
  cudaMemcpy(host.data(), device, kBytes, cudaMemcpyDeviceToHost);
  double sum = 0;
  for (const float value : host) sum += value;
  std::printf("sum %.0f\n", sum);
}

void streams(float* device, bool pinned) {
  std::vector<float> pageable(kCount);
  float* host = pageable.data();
  if (pinned) cudaMallocHost(&host, kBytes);
  constexpr int kParts = 4, kPart = kCount / kParts;
  for (int first = 0; first < kCount; first += kPart) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemcpyAsync(device + first, host + first, kBytes / kParts, cudaMemcpyDefault, stream);
    increment<<<kPart / 256, 256, 0, stream>>>(device + first);
    cudaMemcpyAsync(host + first, device + first, kBytes / kParts, cudaMemcpyDefault, stream);
  }
  cudaDeviceSynchronize();
}

void managed(bool prefetches) {
  float* data;
  cudaMallocManaged(&data, kBytes);
  for (int i = 0; i < kCount; ++i) data[i] = 1;
  if (prefetches) cudaMemPrefetchAsync(data, kBytes, cudaMemLocation{cudaMemLocationTypeDevice}, 0);
  for (int round = 0; round < 2; ++round) increment<<<kCount / 256, 256>>>(data);
  cudaDeviceSynchronize();
  double sum = 0;
  for (int i = 0; i < kCount; ++i) sum += data[i];
  std::printf("sum %.0f\n", sum);
  cudaFree(data);
}

void clocks(float* device) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  long long* reading;
  cudaMalloc(&reading, sizeof *reading);
  cudaMemset(device, 0, kBytes);
  cudaEventRecord(start);
  chase<<<1, 1>>>(reinterpret_cast<int*>(device), reading);
  cudaEventRecord(stop);
  long long cycles;
  cudaMemcpy(&cycles, reading, sizeof cycles, cudaMemcpyDeviceToHost);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);
  std::printf("cycles %lld nanoseconds %.0f\n", cycles, milliseconds * 1e6);
}

// Neighbouring warps share a line, by an index that is no sum of multiples.
__global__ void upsample(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i / 2];
}

int main(int argc, char** argv) {
  const std::string scene = argc > 1 ? argv[1] : "kernels";
  float* device;
  cudaMalloc(&device, kBytes);
  if (scene == "kernels" || scene == "abort") kernels(device);
  if (scene == "pageable" || scene == "pinned") streams(device, scene == "pinned");
  if (scene == "managed" || scene == "prefetched") managed(scene == "prefetched");
  if (scene == "clocks") clocks(device);
  if (scene == "flag") raise_flags<<<4096, 256>>>(device);
  if (scene == "running_sum") {
    for (const int step : {0, 32})
      sum_rows<<<128, 32>>>(device, device + kBytes / 8, 64, step * 128);
  }
  if (scene == "upsample") upsample<<<1024, 256>>>(device, device + kBytes / 8);
  if (scene == "fault") increment<<<1, 32>>>(nullptr);
  if (scene == "abort") std::abort();
  return cudaDeviceSynchronize() != cudaSuccess;
}
