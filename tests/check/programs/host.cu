// The host's mistakes.
#include "cases.h"

__global__ void fill(int* out) { out[threadIdx.x] = 2; }
__global__ void copy(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x]; }

struct Managed {
  Managed() { cudaMallocManaged(&memory, 256); }
  ~Managed() { cudaFree(memory); }

  int* memory = nullptr;
};

CASE(managed_read_early) {
  Managed data;
  fill<<<1, 32>>>(data.memory);
  printf("%d\n", data.memory[3]);  // FAULT managed_read_early: missing-sync
}
CASE(managed_input_changed_early) {
  Managed data;
  Unset<int> out(32);
  copy<<<1, 32>>>(data.memory, out);
  REQUIRE(data.memory[3] == 0);
  data.memory[3] = 1;  // FAULT managed_input_changed_early: missing-sync
}
CASE(other_bytes_of_the_page) {
  Managed data;
  fill<<<1, 32>>>(data.memory);
  data.memory[32] = data.memory[33] + 1;
  cudaDeviceSynchronize();
  REQUIRE(data.memory[31] + data.memory[32] == 3);
}
CASE(waited_for_the_wrong_stream) {
  Managed data;
  cudaStream_t used, idle;
  cudaStreamCreate(&used), cudaStreamCreate(&idle);
  fill<<<1, 32, 0, used>>>(data.memory);
  cudaStreamSynchronize(idle);
  printf("%d\n", data.memory[0]);  // FAULT waited_for_the_wrong_stream: missing-sync
}
CASE(waited_through_a_copy) {
  Managed data;
  Zeros<int> other(1);
  fill<<<1, 32>>>(data.memory);
  REQUIRE(other.at(0) + data.memory[0] == 2);
}
CASE(read_in_a_host_function) {
  Managed data;
  fill<<<1, 32>>>(data.memory);
  cudaLaunchHostFunc(nullptr, [](void* first) { REQUIRE(*(int*)first == 2); }, data.memory);
  cudaDeviceSynchronize();
}

__global__ void announce(volatile int* flag) { *flag = 1; }
CASE(host_polls_a_flag) {
  Managed flag;
  announce<<<1, 1>>>(flag.memory);
  while (*(volatile int*)flag.memory == 0) continue;
}

CASE(staging_buffer_reused) {
  int* pinned;
  cudaMallocHost(&pinned, 128);
  Unset<int> data(32);
  cudaMemcpyAsync(data, pinned, 128, cudaMemcpyHostToDevice);
  pinned[5] = 1;  // FAULT staging_buffer_reused: missing-sync
  cudaFreeHost(pinned);
}

CASE(host_fills_device) {
  Unset<int> data(32);
  memset(data.data, 0, rand() % 8 + 100);  // FAULT host_fills_device: device-pointer-on-host
  puts("not reached");
}
CASE(host_reads_freed_memory) {
  int* pinned;
  cudaMallocHost(&pinned, 128);
  cudaFreeHost(pinned);
  printf("%d\n", *pinned);  // FAULT host_reads_freed_memory: use-after-free
}
CASE(copy_from_freed_memory) {
  int value, *data;
  cudaMalloc(&data, 4);
  cudaFree(data);
  cudaMemcpy(&value, data, 4, cudaMemcpyDefault);  // FAULT copy_from_freed_memory: use-after-free
}

__constant__ int table[4];
CASE(symbol_too_small) {
  const int values[8] = {};
  cudaMemcpyToSymbol(table, values, sizeof values);  // FAULT symbol_too_small: invalid-copy
}
CASE(fill_too_long) {
  Unset<int> data(4);
  cudaMemsetAsync(data, 0, 17);  // FAULT fill_too_long: invalid-copy
}

CASE(free_of_an_offset) {
  Unset<int> data(4);
  cudaFree(data.data + 1);  // FAULT free_of_an_offset: invalid-free
}
CASE(free_of_the_wrong_family) {
  int* data;
  cudaMalloc(&data, 4);
  free(data);  // FAULT free_of_the_wrong_family: invalid-free
  puts("not reached");
}

CASE(empty_grid_then_abort) {
  Unset<int> data(32);
  fill<<<0, 32>>>(data);  // FAULT empty_grid_then_abort: unchecked-error
  abort();
}
CASE(failed_launch_checked) {
  fill<<<0, 32>>>(nullptr);
  REQUIRE(cudaGetLastError() != cudaSuccess);
}
CASE(failed_allocation_dropped) {
  int* data = nullptr;
  cudaMalloc(&data, size_t{1} << 43);  // FAULT failed_allocation_dropped: unchecked-error
  cudaMemset(data, 0, 128);
  fill<<<1, 32>>>(data);
}
CASE(failure_dropped_in_a_loop) {
  for (int i = 0; i < 2; ++i) cudaSetDevice(9);  // FAULT failure_dropped_in_a_loop: unchecked-error
}
CASE(failed_allocation_handled) {
  int* data = nullptr;
  REQUIRE(cudaMalloc(&data, size_t{1} << 43) != cudaSuccess);
}

CASE(pinned_leak) {
  int* pinned;
  cudaMallocHost(&pinned, 128);  // FAULT pinned_leak: leak
}
CASE(freed_by_reset) {
  int* data;
  cudaMalloc(&data, 4);
  cudaDeviceReset();
}
