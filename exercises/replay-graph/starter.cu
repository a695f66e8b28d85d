__global__ void add_row(const int* matrix, int row, int* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) total[i] += matrix[row * n + i];
}

// Both arrays are on the device.
void add_rows(const int* matrix, int rows, int* total, int n) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  int row = 0;

  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add_row<<<(n + 255) / 256, 256, 0, stream>>>(matrix, row, total, n);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t replay;
  cudaGraphInstantiate(&replay, graph);

  for (; row < rows; ++row) cudaGraphLaunch(replay, stream);

  cudaStreamSynchronize(stream);
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
}
