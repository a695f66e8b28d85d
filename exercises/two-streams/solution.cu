constexpr int kChunks = 4;

__global__ void add_one(int* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] += 1;
}

// `host` is pinned. It and `device` each hold kChunks chunks of `size` values.
void process(int* host, int* device, int size) {
  const size_t bytes = size * sizeof(int);
  cudaStream_t uploads, work;
  cudaStreamCreate(&uploads);
  cudaStreamCreate(&work);
  cudaEvent_t uploaded;
  cudaEventCreate(&uploaded);
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    int* h_chunk = host + chunk * size;
    int* d_chunk = device + chunk * size;
    cudaMemcpyAsync(d_chunk, h_chunk, bytes, cudaMemcpyHostToDevice, uploads);
    cudaEventRecord(uploaded, uploads);
    cudaStreamWaitEvent(work, uploaded);
    add_one<<<(size + 255) / 256, 256, 0, work>>>(d_chunk, size);
    cudaMemcpyAsync(h_chunk, d_chunk, bytes, cudaMemcpyDeviceToHost, work);
  }
  cudaDeviceSynchronize();
  cudaStreamDestroy(uploads);
  cudaStreamDestroy(work);
  cudaEventDestroy(uploaded);
}
