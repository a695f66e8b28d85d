// Launches that are large enough to be hurried through. A block that ran twice would show.
#include <cstdio>
#include <string>
#include <vector>

constexpr int kBlocks = 8192, kWidth = 256, kCount = kBlocks * kWidth;

__device__ unsigned tickets;

__global__ void visit(float* rows, char* columns, int zero_at, int stray_at) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  rows[i] += 1;
  columns[threadIdx.x * kBlocks + blockIdx.x] += 1;
  if (i % 1000000 == 1) printf("%d\n", i);
  float part = i != zero_at;
  float ratio = part / part;                   // nan
  if (i == stray_at) rows[1LL << 40] = ratio;  // stray
  rows[i] += ratio > 0 ? 1 : 2;                // last
}

__global__ void queue_up(float* rows) {
  unsigned ticket = atomicAdd(&tickets, 1);
  rows[ticket] += 2;  // ticket
}

__global__ void spin(volatile float* rows) {
  while (blockIdx.x == kBlocks - 1 && rows[0] >= 0) rows[1 + threadIdx.x] += 1;  // spin
  rows[0] = 0;                                                                   // spun
}

int main(int, char** argv) {
  const std::string name = argv[1];
  float* rows;
  char* columns;
  cudaMalloc(&rows, kCount * sizeof(float));
  cudaMalloc(&columns, kCount);
  cudaMemset(rows, 0, kCount * sizeof(float));
  cudaMemset(columns, 0, kCount);
  if (name == "queue")
    queue_up<<<kBlocks, kWidth>>>(rows);
  else if (name == "spin")
    spin<<<kBlocks, kWidth>>>(rows);
  else
    visit<<<kBlocks, kWidth>>>(rows, columns, name == "nan" ? 777777 : -1,
                               name == "stray" ? 777777 : -1);

  std::vector<float> row_values(kCount);
  std::vector<char> column_values(kCount);
  if (cudaMemcpy(row_values.data(), rows, kCount * sizeof(float), cudaMemcpyDeviceToHost)) return 3;
  cudaMemcpy(column_values.data(), columns, kCount, cudaMemcpyDeviceToHost);
  int strays = 0;
  for (int i = 0; i < kCount; ++i)
    strays += row_values[i] != 2 || column_values[i] != (name != "queue");
  printf("%d strays\n", strays);
  cudaFree(rows);
  cudaFree(columns);
}
