#pragma once

#include "libraries/cublas/blas.h"

// What serves the rows of cublas_routines.def. Each has the parameters of its row, in every type.
namespace warplab::libraries::blas {

using P = Pointer;

// Level 1, in vectors.cc and rotations.cc.
void amax(Blas& call, i64 n, P x, i64 incx, P result);
void amin(Blas& call, i64 n, P x, i64 incx, P result);
void nrm2(Blas& call, i64 n, P x, i64 incx, P result);
void asum(Blas& call, i64 n, P x, i64 incx, P result);
void dot(Blas& call, i64 n, P x, i64 incx, P y, i64 incy, P result);
void scal(Blas& call, i64 n, P alpha, P x, i64 incx);
void axpy(Blas& call, i64 n, P alpha, P x, i64 incx, P y, i64 incy);
void copy(Blas& call, i64 n, P x, i64 incx, P y, i64 incy);
void swap(Blas& call, i64 n, P x, i64 incx, P y, i64 incy);
void rot(Blas& call, i64 n, P x, i64 incx, P y, i64 incy, P c, P s);
void rotm(Blas& call, i64 n, P x, i64 incx, P y, i64 incy, P param);
void rotg(Blas& call, P a, P b, P c, P s);
void rotmg(Blas& call, P d1, P d2, P x1, P y1, P param);

// General matrices, in general.cc.
void gemv(Blas& call, Op op, i64 m, i64 n, P alpha, P a, i64 lda, P x, i64 incx, P beta, P y,
          i64 incy, i64 batch = 1);
void gemv_strided(Blas& call, Op op, i64 m, i64 n, P alpha, P a, i64 lda, i64 stride_a, P x,
                  i64 incx, i64 stride_x, P beta, P y, i64 incy, i64 stride_y, i64 batch);
void ger(Blas& call, i64 m, i64 n, P alpha, P x, i64 incx, P y, i64 incy, P a, i64 lda);
void gemm(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, i64 lda, P b, i64 ldb,
          P beta, P c, i64 ldc, i64 batch = 1);
void gemm_strided(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, i64 lda,
                  i64 stride_a, P b, i64 ldb, i64 stride_b, P beta, P c, i64 ldc, i64 stride_c,
                  i64 batch);
void gemm_single_ex(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, Type a_type,
                    i64 lda, P b, Type b_type, i64 ldb, P beta, P c, Type c_type, i64 ldc);
void gemm_ex(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, Type a_type, i64 lda,
             P b, Type b_type, i64 ldb, P beta, P c, Type c_type, i64 ldc,
             cublasComputeType_t compute, int algorithm);
void gemm_batched_ex(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, Type a_type,
                     i64 lda, P b, Type b_type, i64 ldb, P beta, P c, Type c_type, i64 ldc,
                     i64 batch, cublasComputeType_t compute, int algorithm);
void gemm_strided_ex(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, Type a_type,
                     i64 lda, i64 stride_a, P b, Type b_type, i64 ldb, i64 stride_b, P beta, P c,
                     Type c_type, i64 ldc, i64 stride_c, i64 batch, cublasComputeType_t compute,
                     int algorithm);
void geam(Blas& call, Op op_a, Op op_b, i64 m, i64 n, P alpha, P a, i64 lda, P beta, P b, i64 ldb,
          P c, i64 ldc);
void dgmm(Blas& call, Side side, i64 m, i64 n, P a, i64 lda, P x, i64 incx, P c, i64 ldc);

// Triangles and bands with vectors, in level2.cc.
void gbmv(Blas& call, Op op, i64 m, i64 n, i64 kl, i64 ku, P alpha, P a, i64 lda, P x, i64 incx,
          P beta, P y, i64 incy);
void symv(Blas& call, Fill uplo, i64 n, P alpha, P a, i64 lda, P x, i64 incx, P beta, P y,
          i64 incy);
void sbmv(Blas& call, Fill uplo, i64 n, i64 k, P alpha, P a, i64 lda, P x, i64 incx, P beta, P y,
          i64 incy);
void spmv(Blas& call, Fill uplo, i64 n, P alpha, P ap, P x, i64 incx, P beta, P y, i64 incy);
void trmv(Blas& call, Fill uplo, Op op, Diagonal diag, i64 n, P a, i64 lda, P x, i64 incx);
void tbmv(Blas& call, Fill uplo, Op op, Diagonal diag, i64 n, i64 k, P a, i64 lda, P x, i64 incx);
void tpmv(Blas& call, Fill uplo, Op op, Diagonal diag, i64 n, P ap, P x, i64 incx);
void syr(Blas& call, Fill uplo, i64 n, P alpha, P x, i64 incx, P a, i64 lda);
void spr(Blas& call, Fill uplo, i64 n, P alpha, P x, i64 incx, P ap);
void syr2(Blas& call, Fill uplo, i64 n, P alpha, P x, i64 incx, P y, i64 incy, P a, i64 lda);
void spr2(Blas& call, Fill uplo, i64 n, P alpha, P x, i64 incx, P y, i64 incy, P ap);
void tpttr(Blas& call, Fill uplo, i64 n, P ap, P a, i64 lda);
void trttp(Blas& call, Fill uplo, i64 n, P a, i64 lda, P ap);

// Triangles with matrices, in level3.cc.
void symm(Blas& call, Side side, Fill uplo, i64 m, i64 n, P alpha, P a, i64 lda, P b, i64 ldb,
          P beta, P c, i64 ldc);
void syrk(Blas& call, Fill uplo, Op op, i64 n, i64 k, P alpha, P a, i64 lda, P beta, P c, i64 ldc);
void syrkx(Blas& call, Fill uplo, Op op, i64 n, i64 k, P alpha, P a, i64 lda, P b, i64 ldb, P beta,
           P c, i64 ldc);
void syr2k(Blas& call, Fill uplo, Op op, i64 n, i64 k, P alpha, P a, i64 lda, P b, i64 ldb, P beta,
           P c, i64 ldc);
void trmm(Blas& call, Side side, Fill uplo, Op op, Diagonal diag, i64 m, i64 n, P alpha, P a,
          i64 lda, P b, i64 ldb, P c, i64 ldc);
void trsm(Blas& call, Side side, Fill uplo, Op op, Diagonal diag, i64 m, i64 n, P alpha, P a,
          i64 lda, P b, i64 ldb, i64 batch = 1);

// LU factors, in factors.cc.
void getrf(Blas& call, i64 n, P a, i64 lda, P pivots, P info, i64 batch);
void getri(Blas& call, i64 n, P a, i64 lda, P pivots, P c, i64 ldc, P info, i64 batch);
void getrs(Blas& call, Op op, i64 n, i64 nrhs, P a, i64 lda, P pivots, P b, i64 ldb, int* info,
           i64 batch);
void matinv(Blas& call, i64 n, P a, i64 lda, P inverse, i64 ld_inverse, P info, i64 batch);

// In handles.cc.
void copy_vector(Call& call, cudaMemcpyKind kind, i64 n, i64 bytes, const void* from, i64 from_inc,
                 void* to, i64 to_inc, std::optional<cudaStream_t> stream = {});
void copy_matrix(Call& call, cudaMemcpyKind kind, i64 rows, i64 columns, i64 bytes,
                 const void* from, i64 from_ld, void* to, i64 to_ld,
                 std::optional<cudaStream_t> stream = {});

}  // namespace warplab::libraries::blas
