// Makes a symbol of each row of cublas_routines.def.
#include <cublasXt.h>

#include "libraries/cublas/mixed.h"
#include "libraries/cublas/routines.h"

namespace warplab::libraries::blas {

template <auto kRoutine>
constexpr auto conjugating = [](Blas& call, auto... arguments) {
  call.conjugates = true;
  kRoutine(call, arguments...);
};

template <auto kRoutine>
constexpr auto solving = [](Blas& call, auto... arguments) {
  call.solves = true;
  kRoutine(call, arguments...);
};

#define WARPLAB_DIRECTION(routine, copy, kind) \
  constexpr auto routine = [](Call& call, auto... arguments) { copy(call, kind, arguments...); };
WARPLAB_DIRECTION(set_vector, copy_vector, cudaMemcpyHostToDevice)
WARPLAB_DIRECTION(get_vector, copy_vector, cudaMemcpyDeviceToHost)
WARPLAB_DIRECTION(set_matrix, copy_matrix, cudaMemcpyHostToDevice)
WARPLAB_DIRECTION(get_matrix, copy_matrix, cudaMemcpyDeviceToHost)

// As in runtime/abi/entry.h, a template defines a friend that was declared with a C name, so that
// no signature is repeated. `First` and `start` are the parameters and arguments before the others.
#define WARPLAB_UNPACK(...) __VA_ARGS__
#define WARPLAB_DEFINE(symbol, routine, First, start, Signature)                           \
  using Signature_##symbol = Signature;                                                    \
  [[gnu::visibility("default")]] Signature_##symbol exported_##symbol asm(#symbol);        \
  template <class>                                                                         \
  struct Export_##symbol;                                                                  \
  template <class... Arguments>                                                            \
  struct Export_##symbol<cublasStatus_t(WARPLAB_UNPACK First Arguments...)> {              \
    friend cublasStatus_t exported_##symbol(WARPLAB_UNPACK First Arguments... arguments) { \
      WARPLAB_UNPACK start;                                                                \
      routine(call, arguments...);                                                         \
      return call;                                                                         \
    }                                                                                      \
  };                                                                                       \
  template struct Export_##symbol<Signature_##symbol>;                                     \
  [[gnu::used]] constexpr auto* kept_##symbol = &exported_##symbol;

#define WARPLAB_WITH_HANDLE(name, symbol, routine, ...)                                  \
  WARPLAB_DEFINE(symbol, routine, (cublasHandle_t handle, ), (Blas call(#name, handle)), \
                 cublasStatus_t(cublasHandle_t, __VA_ARGS__))
// Without _v2, the symbol is that of the API before handles, which cublas.h declares.
#define WARPLAB_OLD(name)       \
  void old_##name() asm(#name); \
  void old_##name() { refuse_missing(#name " (cublas.h)"); }

#define WARPLAB_BLAS(name, ...) WARPLAB_WITH_HANDLE(name, name, __VA_ARGS__)
#define WARPLAB_BLAS_V2(name, ...) WARPLAB_WITH_HANDLE(name, __VA_ARGS__) WARPLAB_OLD(name)
#define WARPLAB_BLAS_COPY(name, routine, ...) \
  WARPLAB_DEFINE(name, routine, (), (Call call(#name, kBlasStatuses)), cublasStatus_t(__VA_ARGS__))
#include <warplab/libraries/cublas_routines.def>

WARPLAB_OLD(cublasInit)
WARPLAB_OLD(cublasShutdown)
WARPLAB_OLD(cublasGetError)
WARPLAB_OLD(cublasGetVersion)
WARPLAB_OLD(cublasAlloc)
WARPLAB_OLD(cublasFree)
WARPLAB_OLD(cublasSetKernelStream)

// One device does it all, and uses the host's matrices where they lie.
void gemm_anywhere(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, i64 lda, P b,
                   i64 ldb, P beta, P c, i64 ldc) {
  for (P* matrix : {&a, &b, &c}) matrix->on_host = !call.is_cuda_memory(matrix->address);
  gemm(call, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  if (!call.failed() && !call.wait_for_device()) call.fail(CUBLAS_STATUS_EXECUTION_FAILED);
}

#define WARPLAB_XT(name)                                                                       \
  WARPLAB_DEFINE(name, gemm_anywhere, (cublasXtHandle_t handle, ), (Blas call(#name, handle)), \
                 decltype(::name))
WARPLAB_XT(cublasXtSgemm)
WARPLAB_XT(cublasXtDgemm)
WARPLAB_XT(cublasXtCgemm)
WARPLAB_XT(cublasXtZgemm)

}  // namespace warplab::libraries::blas

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return cublasCreate_v2(reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(handle));
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]) {
  warplab::libraries::blas::Blas call(__func__, handle);
  call.at_least("nbDevices", count, 1);
  call.given("deviceId", devices);
  return call;
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size) {
  warplab::libraries::blas::Blas call(__func__, handle);
  call.at_least("blockDim", size, 1);
  return call;
}

// cuSOLVER imports this private one, and without it PyTorch could load none of its linear algebra.
extern "C" cublasStatus_t cublasSetEnvironmentMode() {
  warplab::libraries::refuse_missing("cuSOLVER");
}

#define WARPLAB_LACKS(name) \
  cublasStatus_t cublas##name(...) { warplab::libraries::refuse_missing(__func__); }
#include <warplab/libraries/cublas_missing.def>
