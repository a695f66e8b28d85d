// Large launches that are right but for one block, if at all. Usage: cores CASE BLOCK
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int kWidth = 128, kBlocks = 3000, kCount = kWidth * kBlocks;

enum Flaw {
  kNone,
  kReadsBehind,
  kReadsAhead,
  kStoresAhead,
  kSameValue,
  kSharedRace,
  kUnsetRead,
  kUnsetStore,
  kOverrun,
  kNan,
  kAssert,
  kPrints,
  kReadsSum,
  kLeavesGap,
  kLosesUpdates,
  kFlaws
};

__device__ int count;

__global__ void blend(float* data, float* out, const float* junk, float* sums, char* visits,
                      int flaw, int at) {
  __shared__ float tile[kWidth];
  const int i = blockIdx.x * kWidth + threadIdx.x;
  if (flaw == kLosesUpdates && blockIdx.x >= at && threadIdx.x == 0) ++count;
  if (blockIdx.x != at) flaw = kNone;
  // Scattered stores must be undone too, or a round that is run again would count twice.
  ++visits[i * 7919U % kCount];
  float value = data[i];
  if (flaw == kReadsBehind) value += data[(i + kCount - 3 * kWidth) % kCount];
  if (flaw == kReadsAhead) value += data[(i + 5 * kWidth) % kCount];
  if (flaw == kUnsetRead) value += junk[i];
  // The compiler must not make a NaN in every block, or none would be checked on several cores.
  const float part = flaw == kNan ? 0 : value;
  value *= part / part;
  if (flaw == kReadsSum) value += sums[0];
  assert(flaw != kAssert || threadIdx.x != 7);
  if (flaw == kPrints || blockIdx.x % 1000 == 1) {
    if (threadIdx.x == 0) printf("block %d\n", blockIdx.x);
  }
  tile[threadIdx.x] = value;
  if (flaw != kSharedRace) __syncthreads();
  value += tile[kWidth - 1 - threadIdx.x];
  data[i] = value;
  if (flaw == kStoresAhead) data[(i + 9 * kWidth) % kCount] = 0;
  if (flaw == kSameValue) out[at * kWidth] = 1;
  if (flaw == kOverrun) out[i + kCount] = value;
  if (flaw != kLeavesGap && flaw != kSameValue) out[i] = flaw == kUnsetStore ? junk[i] : value;
  if (threadIdx.x < 3) atomicAdd(&sums[threadIdx.x], 1 / (value + 1));
}

__global__ void shuffle_bytes(const float* in, char* out) {
  const unsigned i = blockIdx.x * kWidth + threadIdx.x;
  const float read = in[i * 2654435761U % kCount];
  if (read > 1) out[threadIdx.x * kBlocks + blockIdx.x] += (int)read % 7;
}

__global__ void poke(float* data, char* bytes, int at) {
  if (data) data[at * kWidth + 5] = 0;
  if (bytes) bytes[at] = -1;
}

int main(int, char** argv) {
  const int which = std::atoi(argv[1]), at = std::atoi(argv[2]);
  std::vector<float> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = 1 + i % 1001 / 7.0f;
  std::vector<char> copied(kCount);
  float *data, *out, *junk, *sums, sum[3] = {};
  char* bytes;
  for (float** each : {&data, &out, &junk}) cudaMalloc(each, kCount * sizeof(float));
  cudaMalloc(&sums, sizeof sum);
  cudaMalloc(&bytes, kCount);
  cudaMemcpy(data, values.data(), kCount * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(sums, 0, sizeof sum);
  cudaMemset(bytes, 0, kCount);
  cudaStream_t rival;
  cudaStreamCreateWithFlags(&rival, cudaStreamNonBlocking);
  cudaDeviceSynchronize();

  blend<<<kBlocks, kWidth>>>(data, out, junk, sums, bytes, which, at);
  shuffle_bytes<<<kBlocks, kWidth>>>(out, bytes);
  // These findings name threads of the launches above, from what those have left in the shadows.
  if (which == kFlaws) poke<<<1, 1, 0, rival>>>(data, nullptr, at);
  if (which == kFlaws + 1) poke<<<1, 1, 0, rival>>>(out, nullptr, at);
  if (which == kFlaws + 2) poke<<<1, 1, 0, rival>>>(nullptr, bytes, at);
  if (which == kFlaws + 3) poke<<<1, 1, 0, rival>>>(sums - 5, nullptr, 0);
  if (cudaDeviceSynchronize() != cudaSuccess) return 3;

  cudaMemcpy(values.data(), data, kCount * sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(copied.data(), bytes, kCount, cudaMemcpyDeviceToHost);
  cudaMemcpy(sum, sums, sizeof sum, cudaMemcpyDeviceToHost);
  double digest = 0;
  for (int i = 0; i < kCount; ++i) digest += (values[i] + copied[i]) * (i % 97);
  int counted;
  cudaMemcpyFromSymbol(&counted, count, sizeof counted);
  printf("%a %a %a %a %d\n", digest, sum[0], sum[1], sum[2], counted);
  for (float* each : {data, out, junk, sums}) cudaFree(each);
  cudaFree(bytes);
  cudaStreamDestroy(rival);
}
