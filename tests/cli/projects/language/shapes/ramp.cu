__global__ void write_ramp(int* values) { values[threadIdx.x] = SLOPE * threadIdx.x; }

void ramp(int* values, int count) { write_ramp<<<1, count>>>(values); }
