#pragma once

#include <cublas_api.h>

#include "libraries/common/call.h"

// The matrix product under cuBLAS and cuBLASLt, and what else they share.
namespace warplab::libraries {

extern const Statuses kBlasStatuses;
const char* blas_status_description(int status);
int blas_version();

// How a product is computed, whatever the types of its operands.
struct Precision {
  // Of its sums: one of BLAS's four types.
  Type sums = CUDA_R_32F;
  // Of alpha and beta.
  Type scalars = CUDA_R_32F;
  gpu::Arithmetic arithmetic = gpu::Arithmetic::Fp32;
  // Several times slower, so only for a program that may compare it with a kernel of its own.
  bool has_tensor_cores_bits = false;
};

// For matrices that all have this type.
Precision precision_for(Type type);
// Fails the call unless cuBLAS has a product of these types.
Precision precision_for(Call& call, cublasComputeType_t compute, Type a, Type b, Type c);
// Whether cuBLAS has a kernel for the matrix where it lies.
void check_alignment(Call& call, const Argument& matrix);

// Gives a run the cost of an m by n by k product for each matrix of a batch.
void count_product(Run& run, const Precision& precision, i64 m, i64 n, i64 k, i64 batch);

// to = alpha a b + addend. With an alpha of 0, `a` and `b` need no data.
void multiply(const Precision& precision, const View& to, Complex alpha, const View& a,
              const View& b, const Term& addend);

// The same, which heeds Precision::has_tensor_cores_bits.
void multiply(Run& run, const Precision& precision, const View& to, Complex alpha, const View& a,
              const View& b, const Term& addend);

inline View apply(cublasOperation_t op, const View& view) {
  return op == CUBLAS_OP_N ? view : view.transposed().conjugate(op == CUBLAS_OP_C);
}

}  // namespace warplab::libraries
