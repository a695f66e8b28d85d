// Names that mean different things in different places. A comment names a line.
#include <cstdint>

#include "names.cuh"

enum class Mode : uint8_t { Sum, Max = 200 };
enum class Size { Min = -1, Max = 9 };
enum Bits : unsigned { Top = 0x80000000u };

namespace first {
enum Kind { Add = 3 };
__device__ int limit = 1;
__device__ int twin = 10;
namespace {
__device__ int hidden = 8;
}
__device__ int get() {
  return limit + hidden + twin;  // first
}
}  // namespace first

namespace second {
__device__ int limit = 2;
__device__ int twin = 20;
__device__ int alone = 30;
__device__ int get() {
  return limit + twin + alone;  // second
}
}  // namespace second

__device__ int limit = 3;

struct Box {
  enum Side { Inner = 6 };
  int limit;
  __device__ int get() const {
    return limit + ::limit;  // member
  }
};

__global__ void names(int* out) {
  enum Local { Near = 7 } local = Near;
  Mode mode = Mode::Max;
  Size size = Size::Min;
  Bits bits = Top;
  first::Kind kind = first::Add;
  Box::Side side = Box::Inner;
  int limit = 4;
  int kSide = 100;
  Box box{5};
  int sum = first::get() + second::get() + box.get();
  *out = sum + (int)mode + (int)size + bits + kind + side + local + limit + kSide;  // kernel
}

int main() {
  int* out;
  cudaMalloc(&out, sizeof *out);
  names<<<1, 1>>>(out);
  cudaFree(out);
}
