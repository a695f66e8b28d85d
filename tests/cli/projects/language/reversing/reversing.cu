#include <thrust/device_vector.h>
#include <thrust/reverse.h>

void ramp(int* values, int count);

int main() {
  thrust::device_vector<int> values(8);
  ramp(thrust::raw_pointer_cast(values.data()), 8);
  thrust::reverse(values.begin(), values.end());
  return values[0] == 21 && values[7] == 0 ? 0 : 1;
}
