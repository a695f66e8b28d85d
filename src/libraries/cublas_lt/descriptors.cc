// The handle, and the descriptors with their attributes.
#include "libraries/cublas_lt/descriptors.h"

#include <cstring>
#include <span>

using namespace warplab;
using namespace warplab::libraries;

namespace {

template <class T>
std::span<std::byte> bytes_of(T& field) {
  return std::as_writable_bytes(std::span(&field, 1));
}

// Each is empty for an attribute that is not known here.
std::span<std::byte> field_of(cublasLtMatrixLayout_t opaque, int which) {
  auto& layout = *reinterpret_cast<lt::Layout*>(opaque);
  const std::span<std::byte> fields[] = {
      bytes_of(layout.type),    bytes_of(layout.order),        bytes_of(layout.rows),
      bytes_of(layout.columns), bytes_of(layout.ld),           bytes_of(layout.batch),
      bytes_of(layout.stride),  bytes_of(layout.plane_offset), bytes_of(layout.batch_mode)};
  return which >= 0 && which < std::ssize(fields) ? fields[which] : std::span<std::byte>();
}

std::span<std::byte> field_of(cublasLtMatmulDesc_t opaque, int which) {
  auto& matmul = *reinterpret_cast<lt::Matmul*>(opaque);
  if (which >= CUBLASLT_MATMUL_DESC_A_SCALE_POINTER && which <= CUBLASLT_MATMUL_DESC_AMAX_D_POINTER)
    return bytes_of(matmul.for_fp8[which - CUBLASLT_MATMUL_DESC_A_SCALE_POINTER]);
  switch (which) {
#define WARPLAB_FIELD(attribute, member) \
  case CUBLASLT_MATMUL_DESC_##attribute: \
    return bytes_of(matmul.member);
    WARPLAB_FIELD(COMPUTE_TYPE, compute)
    WARPLAB_FIELD(SCALE_TYPE, scale_type)
    WARPLAB_FIELD(POINTER_MODE, pointer_mode)
    WARPLAB_FIELD(TRANSA, op_a)
    WARPLAB_FIELD(TRANSB, op_b)
    WARPLAB_FIELD(TRANSC, op_c)
    WARPLAB_FIELD(FILL_MODE, fill)
    WARPLAB_FIELD(EPILOGUE, epilogue)
    WARPLAB_FIELD(BIAS_POINTER, bias)
    WARPLAB_FIELD(BIAS_BATCH_STRIDE, bias_stride)
    WARPLAB_FIELD(BIAS_DATA_TYPE, bias_type)
    WARPLAB_FIELD(EPILOGUE_AUX_POINTER, aux)
    WARPLAB_FIELD(EPILOGUE_AUX_LD, aux_ld)
    WARPLAB_FIELD(EPILOGUE_AUX_BATCH_STRIDE, aux_stride)
    WARPLAB_FIELD(EPILOGUE_AUX_DATA_TYPE, aux_type)
    WARPLAB_FIELD(EPILOGUE_AUX_SCALE_POINTER, for_fp8[5])
    WARPLAB_FIELD(EPILOGUE_AUX_AMAX_POINTER, for_fp8[6])
    WARPLAB_FIELD(ALPHA_VECTOR_BATCH_STRIDE, alpha_stride)
    WARPLAB_FIELD(SM_COUNT_TARGET, multiprocessors)
    WARPLAB_FIELD(FAST_ACCUM, fast_accumulation)
#undef WARPLAB_FIELD
    default:
      return {};
  }
}

std::span<std::byte> field_of(cublasLtMatmulPreference_t opaque, int which) {
  auto& preference = *reinterpret_cast<lt::Preference*>(opaque);
  const int matrix = which - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES;
  if (matrix >= 0 && matrix < 4) return bytes_of(preference.alignments[matrix]);
  if (which == CUBLASLT_MATMUL_PREF_SEARCH_MODE) return bytes_of(preference.search);
  if (which == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES)
    return bytes_of(preference.workspace_bytes);
  if (which == CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK) return bytes_of(preference.reductions);
  if (which == CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT) return bytes_of(preference.waves);
  if (which == CUBLASLT_MATMUL_PREF_IMPL_MASK) return bytes_of(preference.implementations);
  return {};
}

// Empty if the call fails. `bytes` is the size that the program takes it to have.
template <class Opaque>
std::span<std::byte> find_field(Call& call, Opaque* descriptor, int which,
                                std::optional<size_t> bytes) {
  if (!call.given("the descriptor", descriptor)) return {};
  const std::span<std::byte> field = field_of(descriptor, which);
  if (field.empty()) call.refuse(tr("attribute {}", "属性 {}", which));
  if (bytes.value_or(field.size()) == field.size()) return field;
  call.invalid("sizeInBytes",
               tr("attribute {} has {} bytes, and sizeInBytes is {}",
                  "属性 {} 有 {} 字节，而 sizeInBytes 为 {}", which, field.size(), *bytes));
  return {};
}

template <class Opaque, class Contents>
cublasStatus_t initialise(const char* function, Opaque* opaque, size_t bytes,
                          const Contents& contents) {
  static_assert(sizeof contents <= sizeof(Opaque));
  Call call(function, kBlasStatuses);
  call.at_least("size", static_cast<i64>(bytes), sizeof contents);
  if (call.given("the descriptor", opaque)) std::memcpy(opaque, &contents, sizeof contents);
  return call;
}

template <class Opaque, class Contents>
cublasStatus_t create(const char* function, Opaque** out, const Contents& contents) {
  return initialise(function, out != nullptr ? *out = new Opaque{} : nullptr, sizeof(Opaque),
                    contents);
}

lt::Layout layout_of(Type type, u64 rows, u64 columns, i64 ld) {
  return {type, CUBLASLT_ORDER_COL, static_cast<i64>(rows), static_cast<i64>(columns), ld};
}

}  // namespace

#define WARPLAB_DESCRIPTOR(Name, Attribute)                                                    \
  cublasStatus_t Name##Destroy(Name##_t descriptor) {                                          \
    delete descriptor;                                                                         \
    return CUBLAS_STATUS_SUCCESS;                                                              \
  }                                                                                            \
  cublasStatus_t Name##SetAttribute(Name##_t descriptor, Attribute which, const void* value,   \
                                    size_t bytes) {                                            \
    Call call(__func__, kBlasStatuses);                                                        \
    const auto field = find_field(call, descriptor, which, bytes);                             \
    if (call.given("buf", value)) std::memcpy(field.data(), value, bytes);                     \
    return call;                                                                               \
  }                                                                                            \
  cublasStatus_t Name##GetAttribute(Name##_t descriptor, Attribute which, void* value,         \
                                    size_t bytes, size_t* written) {                           \
    Call call(__func__, kBlasStatuses);                                                        \
    const auto field =                                                                         \
        find_field(call, descriptor, which, bytes != 0 ? std::optional(bytes) : std::nullopt); \
    if (bytes == 0 || written != nullptr) call.answer("sizeWritten", written, field.size());   \
    if (bytes != 0 && call.given("buf", value)) std::memcpy(value, field.data(), bytes);       \
    return call;                                                                               \
  }
WARPLAB_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
WARPLAB_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
WARPLAB_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t cols, int64_t ld) {
  return create(__func__, layout, layout_of(type, rows, cols, ld));
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t bytes,
                                                 cudaDataType type, uint64_t rows, uint64_t cols,
                                                 int64_t ld) {
  return initialise("cublasLtMatrixLayoutInit", layout, bytes, layout_of(type, rows, cols, ld));
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* descriptor,
                                        cublasComputeType_t computeType, cudaDataType scaleType) {
  return create(__func__, descriptor, lt::Matmul{computeType, scaleType});
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t descriptor, size_t bytes,
                                               cublasComputeType_t computeType,
                                               cudaDataType scaleType) {
  return initialise("cublasLtMatmulDescInit", descriptor, bytes,
                    lt::Matmul{computeType, scaleType});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(__func__, preference, lt::Preference{});
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference,
                                                     size_t bytes) {
  return initialise("cublasLtMatmulPreferenceInit", preference, bytes, lt::Preference{});
}

// A handle holds nothing, and one of cuBLAS's serves as well.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  static char any;
  return Call(__func__, kBlasStatuses)
      .answer("lightHandle", handle, reinterpret_cast<cublasLtHandle_t>(&any));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t /*handle*/) { return CUBLAS_STATUS_SUCCESS; }
size_t cublasLtGetVersion() { return blas_version(); }
size_t cublasLtGetCudartVersion() { return size_t{1000} * cuda_major(); }
const char* cublasLtGetStatusName(cublasStatus_t status) { return kBlasStatuses.name_of(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) {
  return blas_status_description(status);
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) {
  return Call(__func__, kBlasStatuses).answer_property(type, value, blas_version(), 10000);
}

#define WARPLAB_LACKS(name) \
  cublasStatus_t cublasLt##name(...) { refuse_missing(__func__); }
#include <warplab/libraries/cublasLt_missing.def>
