// The handle, and the descriptors of matrices and vectors.
#include "libraries/cusparse/descriptors.h"

#include <array>
#include <cstring>

namespace warplab::libraries::sparse {
namespace {

#define WARPLAB_STATUS(name, description) {"CUSPARSE_STATUS_" #name, description}
constexpr auto kStatusTexts = std::to_array<std::pair<const char*, const char*>>({
    WARPLAB_STATUS(SUCCESS, "success"),
    WARPLAB_STATUS(NOT_INITIALIZED, "initialization error"),
    WARPLAB_STATUS(ALLOC_FAILED, "out of memory"),
    WARPLAB_STATUS(INVALID_VALUE, "invalid value"),
    WARPLAB_STATUS(ARCH_MISMATCH, "architecture mismatch"),
    WARPLAB_STATUS(MAPPING_ERROR, "texture memory mapping error"),
    WARPLAB_STATUS(EXECUTION_FAILED, "kernel launch failure"),
    WARPLAB_STATUS(INTERNAL_ERROR, "internal error"),
    WARPLAB_STATUS(MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported"),
    WARPLAB_STATUS(ZERO_PIVOT, "zero pivot"),
    WARPLAB_STATUS(NOT_SUPPORTED, "operation not supported"),
    WARPLAB_STATUS(INSUFFICIENT_RESOURCES, "insufficient resources"),
    {"unrecognized error code", "unrecognized error code"},
});
#undef WARPLAB_STATUS

auto text_of(unsigned status) {
  return kStatusTexts[std::min<std::size_t>(status, kStatusTexts.size() - 1)];
}

Pointer indices_at(Call& call, const void* address, cusparseIndexType_t type) {
  if (type != CUSPARSE_INDEX_32I && type != CUSPARSE_INDEX_64I)
    call.unsupported(tr("indices must have 32 or 64 bits", "下标必须是 32 位或 64 位"));
  return Pointer(address).as(type == CUSPARSE_INDEX_64I ? CUDA_R_64I : CUDA_R_32I);
}

template <class Handle>
cusparseStatus_t create_sparse(const char* function, Handle* handle, cusparseFormat_t format,
                               i64 rows, i64 columns, i64 entries, const void* starts,
                               const void* indices, const void* values,
                               cusparseIndexType_t start_type, cusparseIndexType_t index_type,
                               cusparseIndexBase_t base, Type type) {
  SparseCall call(function);
  call.at_least("rows", rows);
  call.at_least("cols", columns);
  call.at_least("nnz", entries);
  call.choice("idxBase", base, 2);
  if (static_cast<double>(entries) > static_cast<double>(rows) * static_cast<double>(columns))
    call.invalid("nnz", tr("nnz is {}, more than fits in {}×{}", "nnz 为 {}，{}×{} 的矩阵容纳不下",
                           entries, rows, columns));
  if (format == CUSPARSE_FORMAT_CSC) std::swap(rows, columns);
  SparseMatrix matrix =
      compressed_rows(rows, columns, entries, indices_at(call, starts, start_type),
                      indices_at(call, indices, index_type), Pointer(values).as(type), base);
  matrix.format = format;
  if (format == CUSPARSE_FORMAT_COO) matrix.starts = {"cooRowInd", matrix.starts.pointer, entries};
  if (format != CUSPARSE_FORMAT_CSR) {
    const bool coo = format == CUSPARSE_FORMAT_COO;
    if (!coo) matrix.starts.name = "cscColOffsets";
    matrix.indices.name = coo ? "cooColInd" : "cscRowInd";
    matrix.values.name = coo ? "cooValues" : "cscValues";
  }
  return call.create<SparseMatrix>(handle, std::move(matrix));
}

template <class Handle>
cusparseStatus_t create_vector(const char* function, Handle* handle, i64 size, const void* values,
                               Type type) {
  SparseCall call(function);
  call.at_least("size", size);
  return call.create<DenseVector>(handle, {{"", Pointer(values).as(type), size}});
}

template <class Handle>
cusparseStatus_t create_dense(const char* function, Handle* handle, i64 rows, i64 columns, i64 ld,
                              const void* values, Type type, cusparseOrder_t order) {
  SparseCall call(function);
  call.at_least("rows", rows);
  call.at_least("cols", columns);
  const bool by_rows = order == CUSPARSE_ORDER_ROW;
  if (!by_rows && order != CUSPARSE_ORDER_COL) call.choice("order", order, 0);
  call.at_least("ld", ld, by_rows ? columns : rows);
  return call.create<DenseMatrix>(handle, {{"", Pointer(values).as(type), rows, columns,
                                            by_rows ? ld : 1, by_rows ? 1 : ld, "ld"}});
}

cusparseStatus_t set_pointers(const char* function, cusparseSpMatDescr_t handle, void* starts,
                              void* indices, void* values) {
  SparseCall call(function);
  auto& matrix = call.find<SparseMatrix>("spMatDescr", handle);
  matrix.starts.pointer.address = starts;
  matrix.indices.pointer.address = indices;
  matrix.values.pointer.address = values;
  return call;
}

cusparseStatus_t set_batch(const char* function, cusparseSpMatDescr_t handle, int count,
                           i64 starts_stride, i64 entries_stride) {
  SparseCall call(function);
  auto& matrix = call.find<SparseMatrix>("spMatDescr", handle);
  call.at_least("batchCount", count, 1);
  if (call.failed()) return call;
  matrix.starts = matrix.starts.batched(count, starts_stride);
  matrix.indices = matrix.indices.batched(count, entries_stride);
  matrix.values = matrix.values.batched(count, entries_stride);
  return call;
}

cusparseStatus_t set_ignored(const char* function, cusparseMatDescr_t descriptor, int value,
                             int choices) {
  SparseCall call(function);
  call.find<IndexBase>("descrA", descriptor);
  call.choice("the value", value, choices);
  return call;
}

Pointer& values_of(SparseMatrix& matrix) { return matrix.values.pointer; }
Pointer& values_of(Argument& dense) { return dense.pointer; }

}  // namespace

const Statuses kStatuses{CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_NOT_SUPPORTED,
                         CUSPARSE_STATUS_EXECUTION_FAILED,
                         [](int status) { return text_of(status).first; }};

SparseMatrix compressed_rows(i64 rows, i64 columns, i64 entries, Pointer offsets, Pointer indices,
                             Pointer values, i64 base) {
  return {CUSPARSE_FORMAT_CSR,
          rows,
          columns,
          {"csrRowOffsets", offsets, rows + 1},
          {"csrColInd", indices, entries},
          {"csrValues", values, entries},
          base};
}

}  // namespace warplab::libraries::sparse

using namespace warplab::libraries;
using namespace warplab::libraries::sparse;

const char* cusparseGetErrorName(cusparseStatus_t status) { return text_of(status).first; }
const char* cusparseGetErrorString(cusparseStatus_t status) { return text_of(status).second; }

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  return SparseCall(__func__).create<Context>(handle);
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return SparseCall(__func__).destroy<Context>("handle", handle);
}

#define WARPLAB_MODE(Name, Value, member)                                                 \
  cusparseStatus_t cusparseSet##Name(cusparseHandle_t handle, Value value) {              \
    SparseCall call(__func__);                                                            \
    call.find<Context>("handle", handle).member = value;                                  \
    return call;                                                                          \
  }                                                                                       \
  cusparseStatus_t cusparseGet##Name(cusparseHandle_t handle, Value* value) {             \
    SparseCall call(__func__);                                                            \
    return call.answer("the result", value, call.find<Context>("handle", handle).member); \
  }
WARPLAB_MODE(Stream, cudaStream_t, stream)
WARPLAB_MODE(PointerMode, cusparsePointerMode_t, pointers)

cusparseStatus_t cusparseGetVersion(cusparseHandle_t /*handle*/, int* version) {
  return SparseCall(__func__).answer("version", version, CUSPARSE_VERSION);
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int* value) {
  return SparseCall(__func__).answer_property(type, value, CUSPARSE_VERSION, 1000);
}

#define WARPLAB_COMPRESSED(Const, Data, Name, FORMAT)                                         \
  cusparseStatus_t cusparseCreate##Const##Name(                                               \
      cusparse##Const##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,         \
      Data* offsets, Data* indices, Data* values, cusparseIndexType_t offsetType,             \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) {           \
    return create_sparse(__func__, matrix, FORMAT, rows, cols, nnz, offsets, indices, values, \
                         offsetType, indexType, base, type);                                  \
  }
#define WARPLAB_CREATORS(Const, Data)                                                              \
  WARPLAB_COMPRESSED(Const, Data, Csr, CUSPARSE_FORMAT_CSR)                                        \
  WARPLAB_COMPRESSED(Const, Data, Csc, CUSPARSE_FORMAT_CSC)                                        \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                     \
      cusparse##Const##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,              \
      Data* rowIndices, Data* columns, Data* values, cusparseIndexType_t indexType,                \
      cusparseIndexBase_t base, cudaDataType type) {                                               \
    return create_sparse(__func__, matrix, CUSPARSE_FORMAT_COO, rows, cols, nnz, rowIndices,       \
                         columns, values, indexType, indexType, base, type);                       \
  }                                                                                                \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t* vector,             \
                                                int64_t size, Data* values, cudaDataType type) {   \
    return create_vector(__func__, vector, size, values, type);                                    \
  }                                                                                                \
  cusparseStatus_t cusparseCreate##Const##DnMat(                                                   \
      cusparse##Const##DnMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t ld, Data* values, \
      cudaDataType type, cusparseOrder_t order) {                                                  \
    return create_dense(__func__, matrix, rows, cols, ld, values, type, order);                    \
  }
WARPLAB_CREATORS(, void)
WARPLAB_CREATORS(Const, const void)

#define WARPLAB_DESCRIPTOR(Name, T)                                                               \
  cusparseStatus_t cusparseDestroy##Name(cusparseConst##Name##Descr_t descriptor) {               \
    return SparseCall(__func__).destroy<T>("the descriptor", descriptor);                         \
  }                                                                                               \
  cusparseStatus_t cusparse##Name##GetValues(cusparse##Name##Descr_t descriptor, void** values) { \
    SparseCall call(__func__);                                                                    \
    return call.answer("values", values,                                                          \
                       values_of(call.find<T>("the descriptor", descriptor)).host_view().data);   \
  }                                                                                               \
  cusparseStatus_t cusparse##Name##SetValues(cusparse##Name##Descr_t descriptor, void* values) {  \
    SparseCall call(__func__);                                                                    \
    values_of(call.find<T>("the descriptor", descriptor)).address = values;                       \
    return call;                                                                                  \
  }
WARPLAB_DESCRIPTOR(SpMat, SparseMatrix)
WARPLAB_DESCRIPTOR(DnVec, DenseVector)
WARPLAB_DESCRIPTOR(DnMat, DenseMatrix)

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t* rows,
                                      int64_t* cols, int64_t* nnz) {
  SparseCall call(__func__);
  const auto& found = call.find<SparseMatrix>("spMatDescr", matrix);
  if (found.format == CUSPARSE_FORMAT_CSC) std::swap(rows, cols);
  call.answer("rows", rows, found.rows);
  call.answer("cols", cols, found.columns);
  return call.answer("nnz", nnz, found.values.rows);
}

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void* rowOffsets,
                                        void* columns, void* values) {
  return set_pointers(__func__, matrix, rowOffsets, columns, values);
}

cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void* rowIndices,
                                        void* columns, void* values) {
  return set_pointers(__func__, matrix, rowIndices, columns, values);
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count,
                                            int64_t offsetsStride, int64_t entriesStride) {
  return set_batch(__func__, matrix, count, offsetsStride, entriesStride);
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count,
                                            int64_t stride) {
  return set_batch(__func__, matrix, count, stride, stride);
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count,
                                              int64_t stride) {
  SparseCall call(__func__);
  Argument& found = call.find<DenseMatrix>("dnMatDescr", matrix);
  call.at_least("batchCount", count, 1);
  if (!call.failed()) found = found.batched(count, stride);
  return call;
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t which, void* value,
                                           size_t bytes) {
  SparseCall call(__func__);
  auto& found = call.find<SparseMatrix>("spMatDescr", matrix);
  call.choice("attribute", which, 2);
  if (bytes != sizeof found.fill) call.choice("dataSize", static_cast<int>(bytes), 0);
  if (call.given("data", value))
    std::memcpy(which == CUSPARSE_SPMAT_FILL_MODE ? &found.fill : &found.diagonal, value, bytes);
  return call;
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* descriptor) {
  return SparseCall(__func__).create<IndexBase>(descriptor);
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descriptor) {
  return SparseCall(__func__).destroy<IndexBase>("descrA", descriptor);
}

cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t descriptor, cusparseIndexBase_t base) {
  SparseCall call(__func__);
  call.choice("base", base, 2);
  if (!call.failed()) call.find<IndexBase>("descrA", descriptor).base = base;
  return call;
}

cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t descriptor, cusparseMatrixType_t type) {
  return set_ignored(__func__, descriptor, type, 4);
}

cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t descriptor, cusparseFillMode_t mode) {
  return set_ignored(__func__, descriptor, mode, 2);
}

cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t descriptor, cusparseDiagType_t type) {
  return set_ignored(__func__, descriptor, type, 2);
}

#define WARPLAB_LACKS(name) \
  cusparseStatus_t cusparse##name(...) { refuse_missing(__func__); }
#include <warplab/libraries/cusparse_missing.def>
