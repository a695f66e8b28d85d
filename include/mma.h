// Warp-wide matrix multiplication on tensor cores.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#ifdef __CUDA__

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

#if WARPLAB_SINCE_SM(80)
namespace precision {
struct tf32;
}

WARPLAB_DEVICE float __float_to_tf32(float value) {
  return __int_as_float(__nvvm_f2tf32_rna(value));
}
#endif

namespace details {

template <class T>
struct Element {
  typedef T Type;
};
#if WARPLAB_SINCE_SM(80)
template <>
struct Element<precision::tf32> {
  typedef float Type;
};
#endif

// A lane's share of the matrix, except that half-precision inputs always take eight registers.
template <class Use, int kM, int kN, int kK, class T>
constexpr int kElements = __is_same(Use, accumulator) ? kM * kN / 32
                          : __is_same(T, __half)      ? 16
                                                 : (__is_same(Use, matrix_a) ? kM : kN) * kK / 32;

template <class Layout>
constexpr int kTransposed = __is_same(Layout, col_major);

}  // namespace details

template <class Use, int kM, int kN, int kK, class T, class Layout = void>
struct fragment {
  typedef typename details::Element<T>::Type element_type;
  typedef element_type storage_element_type;
  enum {
    num_elements = details::kElements<Use, kM, kN, kK, T>,
    num_storage_elements = num_elements
  };

  __align__(8) element_type x[num_elements];
};

template <class Use, int kM, int kN, int kK, class T, class Layout>
WARPLAB_DEVICE void fill_fragment(fragment<Use, kM, kN, kK, T, Layout>& matrix,
                                  const typename details::Element<T>::Type& value) {
#pragma unroll
  for (auto& element : matrix.x) element = value;
}

// `Word` is the type in which clang's builtins take a fragment's registers.
#define WARPLAB_INPUT(Use, kM, kN, kK, T, Word, load)                                            \
  template <class Layout>                                                                        \
  WARPLAB_DEVICE void load_matrix_sync(fragment<Use, kM, kN, kK, T, Layout>& matrix,             \
                                       const details::Element<T>::Type* from, unsigned stride) { \
    load((Word*)matrix.x, (const Word*)from, stride, details::kTransposed<Layout>);              \
  }
#define WARPLAB_INPUTS(kM, kN, kK, T, Word, stem, ending)                                 \
  WARPLAB_INPUT(matrix_a, kM, kN, kK, T, Word, stem##_m##kM##n##kN##k##kK##_ld_a##ending) \
  WARPLAB_INPUT(matrix_b, kM, kN, kK, T, Word, stem##_m##kM##n##kN##k##kK##_ld_b##ending)
#define WARPLAB_ACCUMULATOR(kM, kN, kK, T, Word, load, store)                                      \
  WARPLAB_DEVICE void load_matrix_sync(fragment<accumulator, kM, kN, kK, T>& matrix,               \
                                       const T* from, unsigned stride, layout_t layout) {          \
    if (layout == mem_row_major) load((Word*)matrix.x, (const Word*)from, stride, 0);              \
    if (layout == mem_col_major) load((Word*)matrix.x, (const Word*)from, stride, 1);              \
  }                                                                                                \
  WARPLAB_DEVICE void store_matrix_sync(T* to, const fragment<accumulator, kM, kN, kK, T>& matrix, \
                                        unsigned stride, layout_t layout) {                        \
    if (layout == mem_row_major) store((Word*)to, (Word*)matrix.x, stride, 0);                     \
    if (layout == mem_col_major) store((Word*)to, (Word*)matrix.x, stride, 1);                     \
  }
#define WARPLAB_PRODUCT(kM, kN, kK, T, D, C, ...)                                               \
  template <class LayoutA, class LayoutB>                                                       \
  WARPLAB_DEVICE void mma_sync(fragment<accumulator, kM, kN, kK, D>& d,                         \
                               const fragment<matrix_a, kM, kN, kK, T, LayoutA>& a,             \
                               const fragment<matrix_b, kM, kN, kK, T, LayoutB>& b,             \
                               const fragment<accumulator, kM, kN, kK, C>& c,                   \
                               bool saturate = false) {                                         \
    constexpr int kLayouts = 2 * details::kTransposed<LayoutA> + details::kTransposed<LayoutB>; \
    __VA_ARGS__;                                                                                \
  }
#define WARPLAB_MULTIPLY(multiply, DWord, Word, CWord, saturating) \
  multiply((DWord*)d.x, (const Word*)a.x, (const Word*)b.x, (const CWord*)c.x, kLayouts, saturating)

#define WARPLAB_HALF_SHAPE(kM, kN, kK, shape)                                        \
  WARPLAB_INPUTS(kM, kN, kK, __half, int, __hmma, )                                  \
  WARPLAB_ACCUMULATOR(kM, kN, kK, __half, int, __hmma_##shape##_ld_c_f16,            \
                      __hmma_##shape##_st_c_f16)                                     \
  WARPLAB_ACCUMULATOR(kM, kN, kK, float, float, __hmma_##shape##_ld_c_f32,           \
                      __hmma_##shape##_st_c_f32)                                     \
  WARPLAB_PRODUCT(kM, kN, kK, __half, __half, __half,                                \
                  WARPLAB_MULTIPLY(__hmma_##shape##_mma_f16f16, int, int, int, 0))   \
  WARPLAB_PRODUCT(kM, kN, kK, __half, __half, float,                                 \
                  WARPLAB_MULTIPLY(__hmma_##shape##_mma_f16f32, int, int, float, 0)) \
  WARPLAB_PRODUCT(kM, kN, kK, __half, float, __half,                                 \
                  WARPLAB_MULTIPLY(__hmma_##shape##_mma_f32f16, float, int, int, 0)) \
  WARPLAB_PRODUCT(kM, kN, kK, __half, float, float,                                  \
                  WARPLAB_MULTIPLY(__hmma_##shape##_mma_f32f32, float, int, float, 0))
#define WARPLAB_BYTES(kM, kN, kK, shape, T, type)                                            \
  WARPLAB_INPUTS(kM, kN, kK, T, int, __imma, _##type)                                        \
  WARPLAB_PRODUCT(kM, kN, kK, T, int, int,                                                   \
                  saturate ? WARPLAB_MULTIPLY(__imma_##shape##_mma_##type, int, int, int, 1) \
                           : WARPLAB_MULTIPLY(__imma_##shape##_mma_##type, int, int, int, 0))
#define WARPLAB_BYTE_SHAPE(kM, kN, kK, shape)                                                 \
  WARPLAB_ACCUMULATOR(kM, kN, kK, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32) \
  WARPLAB_BYTES(kM, kN, kK, shape, signed char, s8)                                           \
  WARPLAB_BYTES(kM, kN, kK, shape, unsigned char, u8)
#define WARPLAB_BFLOAT_SHAPE(kM, kN, kK, shape)                \
  WARPLAB_INPUTS(kM, kN, kK, __nv_bfloat16, int, __mma_bf16, ) \
  WARPLAB_PRODUCT(kM, kN, kK, __nv_bfloat16, float, float,     \
                  WARPLAB_MULTIPLY(__mma_bf16_##shape##_mma_f32, float, int, float, 0))
#define WARPLAB_EACH_SHAPE(SHAPE) \
  SHAPE(16, 16, 16, m16n16k16)    \
  SHAPE(32, 8, 16, m32n8k16)      \
  SHAPE(8, 32, 16, m8n32k16)

WARPLAB_EACH_SHAPE(WARPLAB_HALF_SHAPE)

#if WARPLAB_SINCE_SM(72)
WARPLAB_EACH_SHAPE(WARPLAB_BYTE_SHAPE)
#endif

#if WARPLAB_SINCE_SM(80)
WARPLAB_EACH_SHAPE(WARPLAB_BFLOAT_SHAPE)

WARPLAB_INPUTS(16, 16, 8, precision::tf32, int, __mma_tf32, )
WARPLAB_ACCUMULATOR(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
WARPLAB_PRODUCT(16, 16, 8, precision::tf32, float, float,
                WARPLAB_MULTIPLY(__mma_tf32_m16n16k8_mma_f32, float, int, float, 0))

WARPLAB_INPUTS(8, 8, 4, double, double, __dmma, )
WARPLAB_ACCUMULATOR(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
WARPLAB_PRODUCT(8, 8, 4, double, double, double,
                WARPLAB_MULTIPLY(__dmma_m8n8k4_mma_f64, double, double, double, 0))
#endif

#if WARPLAB_SINCE_SM(75)
// Inputs of four bits or one, of which a lane holds one word.
namespace experimental {
namespace precision {
struct s4;
struct u4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

#define WARPLAB_PACKED_INPUT(Use, Layout, kK, T, Word, load)                                 \
  template <>                                                                                \
  struct fragment<Use, 8, 8, kK, experimental::precision::T, Layout> {                       \
    typedef experimental::precision::T element_type;                                         \
    typedef Word storage_element_type;                                                       \
    enum { num_elements = kK / 4, num_storage_elements = 1 };                                \
    Word x[1];                                                                               \
  };                                                                                         \
  WARPLAB_DEVICE void load_matrix_sync(                                                      \
      fragment<Use, 8, 8, kK, experimental::precision::T, Layout>& matrix, const void* from, \
      unsigned stride) {                                                                     \
    load((int*)matrix.x, (const int*)from, stride, details::kTransposed<Layout>);            \
  }
#define WARPLAB_PACKED_INPUTS(kK, T, Word, stem)                          \
  WARPLAB_PACKED_INPUT(matrix_a, row_major, kK, T, Word, stem##_ld_a_##T) \
  WARPLAB_PACKED_INPUT(matrix_b, col_major, kK, T, Word, stem##_ld_b_##T)
#define WARPLAB_NIBBLES(T, Word)                                                        \
  WARPLAB_PACKED_INPUTS(32, T, Word, __imma_m8n8k32)                                    \
  WARPLAB_PRODUCT(8, 8, 32, experimental::precision::T, int, int,                       \
                  saturate ? WARPLAB_MULTIPLY(__imma_m8n8k32_mma_##T, int, int, int, 1) \
                           : WARPLAB_MULTIPLY(__imma_m8n8k32_mma_##T, int, int, int, 0))
WARPLAB_ACCUMULATOR(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
WARPLAB_NIBBLES(s4, int)
WARPLAB_NIBBLES(u4, unsigned)
WARPLAB_ACCUMULATOR(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
WARPLAB_PACKED_INPUTS(128, b1, unsigned, __bmma_m8n8k128)

WARPLAB_DEVICE void bmma_sync(
    fragment<accumulator, 8, 8, 128, int>& d,
    const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
    const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
    const fragment<accumulator, 8, 8, 128, int>& c,
    experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  constexpr int kRowThenColumn = 1;
  if (operation == experimental::bmmaBitOpXOR) {
    __bmma_m8n8k128_mma_xor_popc_b1(d.x, (const int*)a.x, (const int*)b.x, c.x, kRowThenColumn);
    return;
  }
#if WARPLAB_SINCE_SM(80)
  __bmma_m8n8k128_mma_and_popc_b1(d.x, (const int*)a.x, (const int*)b.x, c.x, kRowThenColumn);
#else
  __trap();
#endif
}
#undef WARPLAB_NIBBLES
#undef WARPLAB_PACKED_INPUTS
#undef WARPLAB_PACKED_INPUT
#endif

#undef WARPLAB_EACH_SHAPE
#undef WARPLAB_BFLOAT_SHAPE
#undef WARPLAB_BYTE_SHAPE
#undef WARPLAB_BYTES
#undef WARPLAB_HALF_SHAPE
#undef WARPLAB_MULTIPLY
#undef WARPLAB_PRODUCT
#undef WARPLAB_ACCUMULATOR
#undef WARPLAB_INPUTS
#undef WARPLAB_INPUT

}  // namespace wmma
}  // namespace nvcuda

#endif
