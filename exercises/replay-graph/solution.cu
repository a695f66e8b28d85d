__global__ void add_row(const int* matrix, const int* row, int* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) total[i] += matrix[*row * n + i];
}

__global__ void advance(int* row) { ++*row; }

// Both arrays are on the device.
void add_rows(const int* matrix, int rows, int* total, int n) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  int* d_row = nullptr;
  cudaMalloc(&d_row, sizeof(int));
  cudaMemsetAsync(d_row, 0, sizeof(int), stream);

  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add_row<<<(n + 255) / 256, 256, 0, stream>>>(matrix, d_row, total, n);
  advance<<<1, 1, 0, stream>>>(d_row);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t replay;
  cudaGraphInstantiate(&replay, graph);

  for (int row = 0; row < rows; ++row) cudaGraphLaunch(replay, stream);

  cudaStreamSynchronize(stream);
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  cudaFree(d_row);
}
