// Every half through both 8-bit formats and back. fp8.out is what NVIDIA's header gives.
#include <cuda_fp8.h>

#include <cstdio>

__host__ __device__ unsigned mix(unsigned hash, unsigned value) {
  return (hash ^ value) * 16777619;
}

template <class One, class Pair, class Quad, __nv_fp8_interpretation_t kFormat>
__host__ __device__ void convert_all(const char* label) {
  unsigned saturated = 1, unsaturated = 1, widened = 1;
  for (unsigned bits = 0; bits < 0x10000; bits += 1) {
    const float value = __half2float(__ushort_as_half(bits));
    if (value != value) continue;
    saturated = mix(saturated, One(value * 1.25f).__x);
    unsaturated = mix(unsaturated, __nv_cvt_float_to_fp8(value, __NV_NOSAT, kFormat));
  }
  for (unsigned code = 0; code < 256; ++code) {
    widened = mix(widened, __nv_cvt_fp8_to_halfraw(code, kFormat).x);
  }
  const float4 quad = static_cast<float4>(Quad(make_float4(0.3f, -1e9f, 1e-3f, 17)));
  printf("%s: %08x %08x %08x; pair %04x; quad %g %g %g %g; %d %g\n", label, saturated, unsaturated,
         widened, Pair(make_float2(1, -2)).__x, quad.x, quad.y, quad.z, quad.w,
         static_cast<int>(One(-19)), static_cast<double>(One(__float2half(0.7f))));
}

__host__ __device__ void convert_both() {
  convert_all<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3>("e4m3");
  convert_all<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2>("e5m2");
}

__global__ void convert_on_device() { convert_both(); }

int main() {
  convert_both();
  convert_on_device<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
