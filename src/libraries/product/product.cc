#include "libraries/product/product.h"

#include <algorithm>
#include <array>
#include <span>

#include "libraries/product/gemm.h"

namespace warplab::libraries {
namespace {

using gpu::Arithmetic;

struct StatusText {
  int status;
  const char* name;
  const char* description;
};

#define WARPLAB_STATUS(name, description) \
  {CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, description}
constexpr auto kStatusTexts = std::to_array<StatusText>({
    WARPLAB_STATUS(SUCCESS, "success"),
    WARPLAB_STATUS(NOT_INITIALIZED, "the library was not initialized"),
    WARPLAB_STATUS(ALLOC_FAILED, "the resource allocation failed"),
    WARPLAB_STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
    WARPLAB_STATUS(ARCH_MISMATCH,
                   "the function requires an architectural feature absent from the device"),
    WARPLAB_STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
    WARPLAB_STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
    WARPLAB_STATUS(INTERNAL_ERROR, "an internal operation failed"),
    WARPLAB_STATUS(NOT_SUPPORTED, "the requested functionality is not supported"),
    WARPLAB_STATUS(LICENSE_ERROR, "the license check failed"),
});
#undef WARPLAB_STATUS

StatusText text_of(int status) {
  const auto found = std::ranges::find(kStatusTexts, status, &StatusText::status);
  return found != kStatusTexts.end() ? *found
                                     : StatusText{0, "unrecognized status", "unrecognized status"};
}

// To the nearest with ten bits of fraction, and to even from halfway.
void round_to_tf32(const Matrix& matrix) {
  const i64 count = matrix.rows * matrix.columns * (is_complex(matrix.type) ? 2 : 1);
  for (u32& bits : std::span(matrix.elements<u32>(), count)) {
    const bool is_nan = (bits & 0x7fff'ffff) > 0x7f80'0000;
    bits = is_nan ? bits : (bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU;
  }
}

// By the addresses that they span, for views whose steps are not negative.
bool may_overlap(const View& a, const View& b) {
  return a.data <= b.at(b.rows - 1, b.columns - 1) && b.data <= a.at(a.rows - 1, a.columns - 1);
}

// The view itself if gemm() can take it, and otherwise a copy in `spare`.
View ready(const Precision& precision, const View& view, std::optional<Matrix>& spare) {
  const bool rounds = precision.arithmetic == Arithmetic::TensorTf32;
  const bool has_layout =
      (!view.conjugated && leading_dimension(view)) || leading_dimension(view.transposed());
  if (view.type == precision.sums && has_layout && !rounds) return view;
  // A copy is quickest in the order in which the elements lie.
  const bool turned = view.column_step == 1 && view.row_step != 1;
  const Matrix& copy = spare.emplace(precision.sums, turned ? view.transposed() : view);
  if (rounds) round_to_tf32(copy);
  return turned ? copy.transposed() : View(copy);
}

Precision on_tensor_cores(const Call& call, Type scalars) {
  return {CUDA_R_32F, scalars, Arithmetic::TensorFp16, call.has_matrix_kernels()};
}

runtime::TensorCoreProduct::Floats floats_of(const View& view) {
  return {reinterpret_cast<float*>(view.data), view.rows, view.columns, view.row_step,
          view.column_step};
}

}  // namespace

const Statuses kBlasStatuses{CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_NOT_SUPPORTED,
                             CUBLAS_STATUS_EXECUTION_FAILED,
                             [](int status) { return text_of(status).name; }};

const char* blas_status_description(int status) { return text_of(status).description; }

int blas_version() { return cuda_major() == 12 ? 120901 : CUBLAS_VERSION; }

Precision precision_for(Type type) {
  if (is_double(type)) return {type, type, Arithmetic::TensorFp64};
  if (size_of(type) == 2) return {CUDA_R_32F, type, Arithmetic::TensorFp16};
  return {type, type};
}

Precision precision_for(Call& call, cublasComputeType_t compute, Type a, Type b, Type c) {
  const bool fast = compute == CUBLAS_COMPUTE_32F_FAST_16F ||
                    compute == CUBLAS_COMPUTE_32F_FAST_16BF ||
                    compute == CUBLAS_COMPUTE_32F_FAST_TF32;
  const bool single = fast || compute == CUBLAS_COMPUTE_32F ||
                      compute == CUBLAS_COMPUTE_32F_PEDANTIC ||
                      compute == CUBLAS_COMPUTE_32F_EMULATED_16BFX9;
  const bool wide = compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC ||
                    compute == CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT;
  const bool half = compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC;
  const bool whole = compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC;
  const bool since_ampere = call.card().major >= 8;
  if (a == CUDA_R_8F_E4M3 || a == CUDA_R_8F_E5M2 || a == CUDA_R_4F_E2M1)
    call.refuse(tr("elements of FP8 or FP4", "FP8 或 FP4 元素"));

  if (a == b) {
    if (a == c && wide && is_double(a)) return precision_for(a);
    if (a == c && half && a == CUDA_R_16F) return on_tensor_cores(call, a);
    // Doubles hold every sum of such products exactly.
    if (whole && a == CUDA_R_8I && c == CUDA_R_32I) return {CUDA_R_64F, c, Arithmetic::TensorInt8};
    if (single && (a == CUDA_R_16F || a == CUDA_R_16BF) && (c == a || c == CUDA_R_32F))
      return a == CUDA_R_16F || since_ampere ? on_tensor_cores(call, CUDA_R_32F) : Precision{};
    if (single && real_part_of(c) == CUDA_R_32F && is_complex(a) == is_complex(c)) {
      if (real_part_of(a) == CUDA_R_8I) return {c, c};
      // An H100 takes TF32 for each of the fast kinds.
      if (a == c) return {c, c, fast && since_ampere ? Arithmetic::TensorTf32 : Arithmetic::Fp32};
    }
  }
  call.unsupported(
      tr("there is no product with cudaDataType {}, {} and {} for A, B and C, and "
         "cublasComputeType_t {}",
         "A、B、C 的 cudaDataType 为 {}、{}、{} 且 cublasComputeType_t 为 {} 的乘法不存在",
         static_cast<int>(a), static_cast<int>(b), static_cast<int>(c), static_cast<int>(compute)));
  return {};
}

void check_alignment(Call& call, const Argument& matrix) {
  const u32 bytes = size_of(matrix.pointer.type);
  if (call.failed() || matrix.pointer.is_list || matrix.pointer.bits() % bytes == 0) return;
  call.unsupported(tr("{} is not aligned to its elements of {} bytes",
                      "{} 没有按 {} 字节的元素对齐", matrix.name, bytes));
}

void count_product(Run& run, const Precision& precision, i64 m, i64 n, i64 k, i64 batch) {
  count(run, precision.sums, static_cast<double>(m * n) * static_cast<double>(k), {m, n, k}, batch);
  run.cost.arithmetic = precision.arithmetic;
  constexpr std::array kUnits{"", " FP64", " FP64", " TF32", " 16-bit", " INT8"};
  run.size += kUnits.at(static_cast<u8>(precision.arithmetic));
}

void multiply(const Precision& precision, const View& to, Complex alpha, const View& a,
              const View& b, const Term& addend) {
  if (to.empty()) return;
  if (alpha == 0.0 || a.columns == 0) return combine(to, addend);
  if (to.columns > 1 && (to.rows == 1 || (to.column_step == 1 && to.row_step != 1))) {
    return multiply(precision, to.transposed(), alpha, b.transposed(), a.transposed(),
                    {addend.factor, addend.view.transposed()});
  }
  std::optional<Matrix> spare_a;
  std::optional<Matrix> spare_b;
  const View left = ready(precision, a, spare_a);
  const View right = ready(precision, b, spare_b);
  const View& old = addend.view;
  const bool adds_to_itself = old.data == to.data && old.type == to.type &&
                              old.row_step == to.row_step && old.column_step == to.column_step;
  // A small product onto its own input comes out right on a GPU, which reads before it writes.
  if (!may_overlap(to, left) && !may_overlap(to, right) && to.type == precision.sums &&
      !to.conjugated && leading_dimension(to) && (old.data == nullptr || adds_to_itself)) {
    return gemm(alpha, left, right, old.data != nullptr ? addend.factor : 0, to);
  }
  const Matrix product(precision.sums, to.rows, to.columns);
  gemm(1, left, right, 0, product);
  combine(to, {alpha, product}, addend);
}

void multiply(Run& run, const Precision& precision, const View& to, Complex alpha, const View& a,
              const View& b, const Term& addend) {
  if (!precision.has_tensor_cores_bits || std::min(to.rows, to.columns) <= 1 || alpha == 0.0 ||
      a.columns == 0)
    return multiply(precision, to, alpha, a, b, addend);
  std::optional<Matrix> spare_a;
  std::optional<Matrix> spare_b;
  const Matrix product(precision.sums, to.rows, to.columns);
  run.multiply_on_tensor_cores({floats_of(ready(precision, a, spare_a)),
                                floats_of(ready(precision, b, spare_b)), floats_of(product),
                                a.type == CUDA_R_16BF, precision.scalars == CUDA_R_16F});
  combine(to, {alpha, product}, addend);
}

}  // namespace warplab::libraries
