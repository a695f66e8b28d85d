// Races at each level, and the same accesses with the order that they need.
#include "cases.h"

template <class T, bool kBarrier>
__global__ void reverse(T* out) {
  __shared__ T tile[64];
  tile[threadIdx.x] = threadIdx.x;  // FAULT reversed_bytes reversed_doubles: race
  if (kBarrier) __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // FAULT reversed_bytes reversed_doubles: race
}
CASE(reversed_bytes) { reverse<char, false><<<1, 64>>>(Unset<char>(64)); }
CASE(reversed_doubles) { reverse<double, false><<<1, 64>>>(Unset<double>(64)); }
CASE(reversed_after_barrier) { reverse<char, true><<<1, 64>>>(Unset<char>(64)); }

__global__ void scatter_bytes(char* data) { data[(threadIdx.x * 7 + data[64]) % 64] += 1; }
CASE(neighbouring_bytes) { scatter_bytes<<<1, 64>>>(Zeros<char>(65)); }

__global__ void clear_then_count(int* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;  // FAULT cleared_without_barrier: race
  atomicAdd(&total, 1);             // FAULT cleared_without_barrier: race
  __syncthreads();
  if (threadIdx.x == 0) *out = total;
}
CASE(cleared_without_barrier) { clear_then_count<<<1, 64>>>(Unset<int>(1)); }

__global__ void count_then_read(int* out) {
  __shared__ int counts[8];
  if (threadIdx.x < 8) counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[threadIdx.x * threadIdx.x % 8], 1);         // FAULT read_without_barrier: race
  if (threadIdx.x < 8) out[threadIdx.x] = counts[threadIdx.x];  // FAULT read_without_barrier: race
}
CASE(read_without_barrier) { count_then_read<<<1, 64>>>(Unset<int>(8)); }

// The reader runs first here, and so reads an unset value, which is no second bug.
__global__ void late_writer(int* out) {
  __shared__ int slot[2];
  if (threadIdx.x == 0) out[0] = slot[out[1]] + 1;  // FAULT reader_runs_first: race
  if (threadIdx.x == 40) slot[out[1]] = 7;          // FAULT reader_runs_first: race
}
CASE(reader_runs_first) { late_writer<<<1, 64>>>(Zeros<int>(2)); }

__global__ void store_by_block(int* out, int step) {
  out[threadIdx.x] = blockIdx.y * step;  // FAULT blocks_store_different_values: race
}
CASE(blocks_store_different_values) { store_by_block<<<dim3(1, 2), 32>>>(Unset<int>(32), 1); }
CASE(blocks_store_one_value) { store_by_block<<<dim3(1, 2), 32>>>(Unset<int>(32), 0); }

__global__ void fill_tiles(char* image, int step) {
  const int x = blockIdx.x * step + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  image[y * 128 + x] = blockIdx.x;  // FAULT tiles_share_a_column: race
}
CASE(tiles_share_a_column) { fill_tiles<<<dim3(8, 8), dim3(16, 16)>>>(Unset<char>(128 * 128), 15); }
CASE(tiles_side_by_side) { fill_tiles<<<dim3(8, 8), dim3(16, 16)>>>(Unset<char>(128 * 128), 16); }

// So many reads of the table overflow the checker's log.
__global__ void look_up(int* table, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = table[(out[i] + i * 7) % 100];              // FAULT table_changed_by_last_thread: race
  if (i == gridDim.x * blockDim.x - 1) table[99] = 1;  // FAULT table_changed_by_last_thread: race
}
CASE(table_changed_by_last_thread) { look_up<<<200, 256>>>(Zeros<int>(100), Zeros<int>(51200)); }

__global__ void deliberate(int* out) {
  *out = threadIdx.x;  // warplab: allow race
}
CASE(allowed_by_comment) { deliberate<<<1, 32>>>(Unset<int>(1)); }

__global__ void half_warps(int* out, int partner) {
  __shared__ int slot[32];
  slot[threadIdx.x] = threadIdx.x;  // FAULT across_half_warps: race
  if (threadIdx.x < 16) {
    __syncwarp(0xffff);
    out[threadIdx.x] = slot[threadIdx.x ^ partner];  // FAULT across_half_warps: race
  }
}
CASE(across_half_warps) { half_warps<<<1, 32>>>(Unset<int>(16), 16); }
CASE(within_a_half_warp) { half_warps<<<1, 32>>>(Unset<int>(16), 8); }

enum Fence { kNone, kBlock, kDevice };
__global__ void last_block_sums(int* parts, unsigned* tickets, int* total, Fence fence) {
  __shared__ bool last;
  parts[blockIdx.x * 32 + threadIdx.x] = 1;  // FAULT ticket_unfenced ticket_block_fence: race
  if (fence == kBlock) __threadfence_block();
  if (fence == kDevice) __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) last = atomicAdd(tickets, 1) == gridDim.x - 1;
  __syncthreads();
  if (!last) return;
  for (int i = threadIdx.x; i < gridDim.x * 32; i += 32) {
    atomicAdd(total, parts[i]);  // FAULT ticket_unfenced ticket_block_fence: race
  }
  if (threadIdx.x == 0) *tickets = 0;
}
void sum_by_ticket(Fence fence) {
  Zeros<int> total(1);
  last_block_sums<<<300, 32>>>(Unset<int>(9600), Zeros<unsigned>(1), total, fence);
  REQUIRE(total.at(0) == 9600);
}
CASE(ticket_unfenced) { sum_by_ticket(kNone); }
CASE(ticket_block_fence) { sum_by_ticket(kBlock); }
CASE(ticket_fenced) { sum_by_ticket(kDevice); }

// Each block hears only from the one before it, yet reads what all earlier ones wrote.
__global__ void relay(int* values, volatile int* done) {
  while (blockIdx.x > 0 && done[blockIdx.x - 1] == 0) {
  }
  __threadfence();
  values[blockIdx.x] = values[blockIdx.x / 2] + 1;
  __threadfence();
  done[blockIdx.x] = 1;
}
CASE(order_is_transitive) { relay<<<200, 1>>>(Zeros<int>(200), Zeros<int>(200)); }

__global__ void multiply_atomically(int* product) {
  int seen = *product, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(product, assumed, assumed * 3 + 1);
  } while (seen != assumed);
}
CASE(compare_and_swap_loop) { multiply_atomically<<<3, 40>>>(Zeros<int>(1)); }

__global__ void count_in_block_scope(int* total) {
  atomicAdd_block(total, 1);  // FAULT block_scope_across_blocks: race
}
CASE(block_scope_across_blocks) { count_in_block_scope<<<2, 32>>>(Zeros<int>(1)); }
CASE(block_scope_in_one_block) { count_in_block_scope<<<1, 64>>>(Zeros<int>(1)); }

__global__ void hand_over(int* out) {
  __shared__ int slot[32];
  if (threadIdx.x < 32) {
    slot[threadIdx.x] = 5;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x] = slot[threadIdx.x - 32];
  }
}
CASE(named_barrier) { hand_over<<<1, 96>>>(Unset<int>(64)); }

__global__ void add_one(int* data) {
  data[threadIdx.x] += 1;  // FAULT copy_beside_kernel kernel_beside_copy behind_a_reader: race
}
__global__ void peek(const int* data, int* out) {
  out[threadIdx.x] = data[threadIdx.x];  // FAULT behind_a_reader: race
}
struct Streams {
  Streams() { cudaStreamCreate(&a), cudaStreamCreate(&b); }
  cudaStream_t a, b;
};
CASE(copy_beside_kernel) {
  Streams streams;
  Zeros<int> data(64), out(64);
  add_one<<<1, 64, 0, streams.a>>>(data);
  cudaMemcpyAsync(out, data, 256, cudaMemcpyDefault, streams.b);  // FAULT copy_beside_kernel: race
}
CASE(kernel_beside_copy) {
  Streams streams;
  Unset<int> data(64);
  cudaMemsetAsync(data, 0, 256, streams.a);
  add_one<<<1, 64, 0, streams.b>>>(data);
}
CASE(behind_a_reader) {
  Streams streams;
  Zeros<int> data(64), first(64), second(64);
  add_one<<<1, 64, 0, streams.a>>>(data);
  peek<<<1, 64, 0, streams.a>>>(data, first);
  peek<<<1, 64, 0, streams.b>>>(data, second);
}
CASE(streams_on_their_own_halves) {
  Streams streams;
  Unset<int> data(64);
  for (int round = 0; round < 100; ++round) {
    int* half = data.data + round % 2 * 32;
    const cudaStream_t stream = round % 2 ? streams.a : streams.b;
    cudaMemsetAsync(half, 0, 128, stream);
    add_one<<<1, 32, 0, stream>>>(half);
  }
  add_one<<<1, 64>>>(data);
  REQUIRE(data.at(63) == 2);
}
