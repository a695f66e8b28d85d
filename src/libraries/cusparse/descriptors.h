#pragma once

#include <cusparse.h>

#include "libraries/common/call.h"

namespace warplab::libraries::sparse {

extern const Statuses kStatuses;

struct Context {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointers = CUSPARSE_POINTER_MODE_HOST;
};

// A CSC matrix is kept as the CSR form of its transpose.
struct SparseMatrix {
  bool is_transposed_by(cusparseOperation_t op) const {
    return (op != CUSPARSE_OPERATION_NON_TRANSPOSE) != (format == CUSPARSE_FORMAT_CSC);
  }

  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  i64 rows = 0;
  i64 columns = 0;
  // Offsets of rows, or with COO the row of each entry; then each entry's column and value.
  Argument starts;
  Argument indices;
  Argument values;
  i64 base = 0;
  i32 fill = CUSPARSE_FILL_MODE_LOWER;
  i32 diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
};

struct DenseVector : Argument {};
struct DenseMatrix : Argument {};

// Of the older API's descriptor, only this matters to what warplab has.
struct IndexBase {
  i64 base = 0;
};

SparseMatrix compressed_rows(i64 rows, i64 columns, i64 entries, Pointer offsets, Pointer indices,
                             Pointer values, i64 base);

class SparseCall : public Call {
 public:
  explicit SparseCall(const char* function) : Call(function, kStatuses) {}

  template <class T>
  T& find(const char* argument, const void* handle) {
    return Handles<T>::find(*this, argument, handle, CUSPARSE_STATUS_INVALID_VALUE);
  }
  template <class T, class Handle>
  cusparseStatus_t create(Handle* handle, T object = {}) {
    Handles<T>::create(*this, handle, std::move(object));
    return *this;
  }
  template <class T>
  cusparseStatus_t destroy(const char* argument, const void* handle) {
    if (handle != nullptr)
      Handles<T>::destroy(*this, argument, handle, CUSPARSE_STATUS_INVALID_VALUE);
    return *this;
  }
};

}  // namespace warplab::libraries::sparse
