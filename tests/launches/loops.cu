// Programs with many launches, by name.
#include <cassert>
#include <cstdio>
#include <iostream>
#include <string>

constexpr int kCount = 1024;

__global__ void fill(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void advance(int* data, int step, int racy_step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (data[i] > 0) data[step == racy_step ? i / 2 : i] += i;
  if (i == 0 && step < 10) printf("step %d\n", step);
}

__global__ void insist(int* data) { assert(data[0] == 0); }

__global__ void announce(volatile int* flag) {
  __threadfence_system();
  *flag = 1;
}

__global__ void await(volatile int* flag) {
  while (*flag != 7) {
  }
}

int main(int, char** argv) {
  const std::string name = argv[1];
  int* data;
  cudaMalloc(&data, kCount * sizeof(int));
  if (name != "unset") fill<<<4, 256>>>(data);
  if (name == "steps" || name == "race" || name == "unset") {
    for (int step = 1; step <= 5; step++) advance<<<4, 256>>>(data, step, name == "race" ? 3 : 0);
  }
  if (name == "many") {
    for (int step = 0; step < 300; step++) {
      fill<<<1 + step % 2, 256>>>(data);
      if (step == 100) advance<<<4, 256>>>(data, 10, 0);
    }
  }
  if (name == "graph") {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
    for (int step = 1; step <= 3; step++)
      advance<<<4, 256, 0, cudaStreamPerThread>>>(data, step, 0);
    cudaStreamEndCapture(cudaStreamPerThread, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    for (;;) cudaGraphLaunch(executable, cudaStreamPerThread);
  }
  if (name == "buffered") {
    std::ios::sync_with_stdio(false);
    std::cout << "begun\n";
    for (;;) fill<<<4, 256>>>(data);
  }
  if (name == "waiting") {
    cudaStream_t other;
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    await<<<1, 1>>>(data);
    advance<<<1, 1, 0, other>>>(data, 10, 0);
  }
  if (name == "overrun") fill<<<5, 256>>>(data);
  if (name == "assert") insist<<<1, 1>>>(data);
  if (name == "signal") {
    int *result, *flag;
    cudaMallocHost(&result, kCount * sizeof(int));
    cudaMallocHost(&flag, sizeof(int));
    *flag = 0;
    fill<<<4, 256>>>(result);
    announce<<<1, 1>>>(flag);
    while (*static_cast<volatile int*>(flag) == 0) {
    }
    printf("%d\n", result[5]);
    cudaFreeHost(result);
    cudaFreeHost(flag);
  }
  static int copy[kCount];
  if (cudaMemcpy(copy, data, sizeof copy, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
  puts("done");
  return cudaFree(data);
}
