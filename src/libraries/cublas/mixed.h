#pragma once

#include <algorithm>

#include "libraries/cublas/routines.h"

// The Ex forms of level 1, which test their types and pass the call on.
namespace warplab::libraries::blas {

// Vectors of 16 bits are computed on as floats.
inline Type execution_for(Type type) { return size_of(type) == 2 ? CUDA_R_32F : type; }

// Whether the vectors' type is one of cuBLAS's, and each of the others what it must then be.
inline bool fit(Blas& call, Type type, std::initializer_list<std::pair<Type, Type>> pairs = {}) {
  const bool known = type == CUDA_R_16F || type == CUDA_R_16BF || is_double(type) ||
                     real_part_of(type) == CUDA_R_32F;
  if (!known || std::ranges::any_of(pairs, [](auto pair) { return pair.first != pair.second; }))
    call.unsupported(tr("it has no form with these types", "它没有使用这些类型的形式"));
  return !call.failed();
}

inline bool fit_norm(Blas& call, Type type, Type result, Type execution) {
  return fit(call, type,
             {{real_part_of(result), real_part_of(type)},
              {real_part_of(execution), real_part_of(execution_for(type))}});
}

inline void amax_ex(Blas& call, i64 n, P x, Type x_type, i64 incx, P result) {
  if (fit(call, x_type)) amax(call, n, x.as(x_type), incx, result);
}

inline void amin_ex(Blas& call, i64 n, P x, Type x_type, i64 incx, P result) {
  if (fit(call, x_type)) amin(call, n, x.as(x_type), incx, result);
}

inline void nrm2_ex(Blas& call, i64 n, P x, Type x_type, i64 incx, P result, Type result_type,
                    Type execution) {
  if (fit_norm(call, x_type, result_type, execution))
    nrm2(call, n, x.as(x_type), incx, result.as(real_part_of(x_type)));
}

inline void asum_ex(Blas& call, i64 n, P x, Type x_type, i64 incx, P result, Type result_type,
                    Type execution) {
  if (fit_norm(call, x_type, result_type, execution))
    asum(call, n, x.as(x_type), incx, result.as(real_part_of(x_type)));
}

inline void dot_ex(Blas& call, i64 n, P x, Type x_type, i64 incx, P y, Type y_type, i64 incy,
                   P result, Type result_type, Type execution) {
  if (fit(call, x_type,
          {{y_type, x_type}, {result_type, x_type}, {execution, execution_for(x_type)}}))
    dot(call, n, x.as(x_type), incx, y.as(y_type), incy, result.as(result_type));
}

inline void scal_ex(Blas& call, i64 n, P alpha, Type alpha_type, P x, Type x_type, i64 incx,
                    Type execution) {
  const Type wanted = is_complex(alpha_type) ? execution : real_part_of(execution);
  if (fit(call, x_type, {{alpha_type, wanted}, {execution, execution_for(x_type)}}))
    scal(call, n, alpha.as(alpha_type), x.as(x_type), incx);
}

inline void axpy_ex(Blas& call, i64 n, P alpha, Type alpha_type, P x, Type x_type, i64 incx, P y,
                    Type y_type, i64 incy, Type execution) {
  if (fit(call, x_type,
          {{y_type, x_type}, {alpha_type, execution}, {execution, execution_for(x_type)}}))
    axpy(call, n, alpha.as(alpha_type), x.as(x_type), incx, y.as(y_type), incy);
}

inline void copy_ex(Blas& call, i64 n, P x, Type x_type, i64 incx, P y, Type y_type, i64 incy) {
  if (fit(call, x_type, {{y_type, x_type}})) copy(call, n, x.as(x_type), incx, y.as(y_type), incy);
}

inline void swap_ex(Blas& call, i64 n, P x, Type x_type, i64 incx, P y, Type y_type, i64 incy) {
  if (fit(call, x_type, {{y_type, x_type}})) swap(call, n, x.as(x_type), incx, y.as(y_type), incy);
}

inline void rot_ex(Blas& call, i64 n, P x, Type x_type, i64 incx, P y, Type y_type, i64 incy, P c,
                   P s, Type cs_type, Type execution) {
  const Type wanted = is_complex(cs_type) ? x_type : real_part_of(x_type);
  if (fit(call, x_type, {{y_type, x_type}, {cs_type, wanted}, {execution, execution_for(x_type)}}))
    rot(call, n, x.as(x_type), incx, y.as(y_type), incy, c.as(real_part_of(cs_type)),
        s.as(cs_type));
}

}  // namespace warplab::libraries::blas
