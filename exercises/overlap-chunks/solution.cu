constexpr int kChunks = 4;

__global__ void add_one(int* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] += 1;
}

// `host` is pinned. It and `device` each hold kChunks chunks of `size` values.
void process(int* host, int* device, int size) {
  const size_t bytes = size * sizeof(int);
  cudaStream_t streams[kChunks];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    int* h_chunk = host + chunk * size;
    int* d_chunk = device + chunk * size;
    cudaMemcpyAsync(d_chunk, h_chunk, bytes, cudaMemcpyHostToDevice, streams[chunk]);
    add_one<<<(size + 255) / 256, 256, 0, streams[chunk]>>>(d_chunk, size);
    cudaMemcpyAsync(h_chunk, d_chunk, bytes, cudaMemcpyDeviceToHost, streams[chunk]);
  }
  cudaDeviceSynchronize();
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
