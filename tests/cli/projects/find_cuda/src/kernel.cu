__device__ int twice(int value);

__global__ void double_it(int* value) { *value = twice(*value); }

extern "C" void double_on_device(int* value) { double_it<<<1, 1>>>(value); }
