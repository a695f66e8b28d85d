// Handles and their modes, and the helpers that copy.
#include <utility>

#include "libraries/cublas/routines.h"

using namespace warplab::libraries;
using blas::Blas;

namespace {

// Sets or gets one of a handle's modes, which has `choices` values.
template <class Mode>
cublasStatus_t set_mode(const char* function, cublasHandle_t handle, Mode blas::Context::* member,
                        Mode mode, int choices) {
  Blas call(function, handle);
  call.choice("mode", mode, choices);
  if (!call.failed()) call.context.*member = mode;
  return call;
}

template <class Mode, class Out>
cublasStatus_t get_mode(const char* function, cublasHandle_t handle, Mode blas::Context::* member,
                        Out* mode) {
  Blas call(function, handle);
  return call.answer("mode", mode, call.context.*member);
}

}  // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  Call call("cublasCreate", kBlasStatuses);
  if (call.device_failed()) {
    call.fail(CUBLAS_STATUS_NOT_INITIALIZED,
              warplab::tr("earlier work has failed on the device", "设备上先前的工作已经失败"));
  }
  Handles<blas::Context>::create(call, handle);
  return call;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  Call call("cublasDestroy", kBlasStatuses);
  Handles<blas::Context>::destroy(call, "handle", handle, CUBLAS_STATUS_NOT_INITIALIZED);
  // It frees device memory, and so waits as cudaFree does.
  if (!call.failed()) call.wait_for_device();
  return call;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* version) {
  return Call("cublasGetVersion", kBlasStatuses).answer("version", version, blas_version());
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return Call(__func__, kBlasStatuses).answer_property(type, value, blas_version(), 10000);
}

size_t cublasGetCudartVersion() { return size_t{1000} * cuda_major(); }
const char* cublasGetStatusName(cublasStatus_t status) { return kBlasStatuses.name_of(status); }
const char* cublasGetStatusString(cublasStatus_t status) { return blas_status_description(status); }

// The host's memory serves instead.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return Blas("cublasSetWorkspace", handle);
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  Blas call("cublasSetStream", handle);
  call.context.stream = stream;
  return call;
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return get_mode("cublasGetStream", handle, &blas::Context::stream, stream);
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set_mode("cublasSetPointerMode", handle, &blas::Context::pointers, mode, 2);
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get_mode("cublasGetPointerMode", handle, &blas::Context::pointers, mode);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return set_mode(__func__, handle, &blas::Context::atomics, mode, 2);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get_mode(__func__, handle, &blas::Context::atomics, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return set_mode<int>(__func__, handle, &blas::Context::math, mode, 32);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get_mode(__func__, handle, &blas::Context::math, mode);
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) {
  return set_mode(__func__, handle, &blas::Context::multiprocessors, count, 1 << 16);
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count) {
  return get_mode(__func__, handle, &blas::Context::multiprocessors, count);
}

namespace warplab::libraries::blas {

void copy_matrix(Call& call, cudaMemcpyKind kind, i64 rows, i64 columns, i64 bytes,
                 const void* from, i64 from_ld, void* to, i64 to_ld,
                 std::optional<cudaStream_t> stream) {
  call.at_least("elemSize", bytes, 1);
  call.at_least("lda", from_ld, 1);
  call.at_least("ldb", to_ld, 1);
  if (call.failed() || rows == 0 || columns == 0) return;
  if (rows < 0 || columns < 0)
    return call.fail(CUBLAS_STATUS_MAPPING_ERROR, tr("a size is negative", "大小为负数"));
  if (columns == 1 || (rows == from_ld && rows == to_ld))
    from_ld = to_ld = rows *= std::exchange(columns, 1);
  const auto side = [&](const void* data, i64 ld) {
    return cudaPitchedPtr{const_cast<void*>(data), static_cast<size_t>(ld * bytes),
                          static_cast<size_t>(rows * bytes), static_cast<size_t>(columns)};
  };
  if (call.copy(side(to, to_ld), side(from, from_ld), kind, stream) != cudaSuccess)
    call.fail(CUBLAS_STATUS_MAPPING_ERROR);
}

void copy_vector(Call& call, cudaMemcpyKind kind, i64 n, i64 bytes, const void* from, i64 from_inc,
                 void* to, i64 to_inc, std::optional<cudaStream_t> stream) {
  call.at_least("incx", from_inc, 1);
  call.at_least("incy", to_inc, 1);
  copy_matrix(call, kind, 1, n, bytes, from, from_inc, to, to_inc, stream);
}

}  // namespace warplab::libraries::blas
