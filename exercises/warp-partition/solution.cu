constexpr unsigned kAllLanes = 0xffffffff;

// Blocks are whole warps, and there is a thread for every element.
__global__ void partition(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % 32;
  const int value = i < n ? in[i] : 0;
  const unsigned negatives = __ballot_sync(kAllLanes, value < 0);
  const int negatives_below = __popc(negatives & ((1u << lane) - 1));
  const int place = value < 0 ? negatives_below : __popc(negatives) + lane - negatives_below;
  if (i < n) out[i - lane + place] = value;
}
