// The routines whose matrices are stored whole.
#include <algorithm>

#include "libraries/cublas/routines.h"

namespace warplab::libraries::blas {
namespace {

// c = alpha op_a(a) op_b(b) + beta c, for each matrix of their batch.
struct Product {
  Precision precision;
  Scalar alpha;
  Op op_a;
  Argument a;
  Op op_b;
  Argument b;
  Scalar beta;
  Argument c;

  void operator()(Run& run) const {
    const Complex factor = alpha.get(run);
    const Complex kept = beta.get(run);
    const Batch left = factor != 0.0 ? a.use_all(run, Access::Read) : Batch{};
    const Batch right = factor != 0.0 ? b.use_all(run, Access::Read) : Batch{};
    const Batch out = c.use_all(run, scaled_by(kept));
    if (run.failed()) return;
    const i64 k = op_a == CUBLAS_OP_N ? a.columns : a.rows;
    count_product(run, precision, c.rows, c.columns, k, c.batch);
    for (i64 index = 0; index < c.batch; ++index) {
      multiply(run, precision, out[index], factor, apply(op_a, left[index]),
               apply(op_b, right[index]), unless_zero(kept, out[index]));
    }
  }
};

// What the handle's mode makes of a plain request for floats.
cublasComputeType_t with_math_mode(const Blas& call, cublasComputeType_t compute) {
  const int mode = call.context.math & CUBLAS_TF32_TENSOR_OP_MATH;
  const bool fast = mode == CUBLAS_TF32_TENSOR_OP_MATH || mode == CUBLAS_TENSOR_OP_MATH;
  return compute == CUBLAS_COMPUTE_32F && fast ? CUBLAS_COMPUTE_32F_FAST_TF32 : compute;
}

// An integer product reads words of four elements.
void check_words(Blas& call, const Argument& matrix) {
  if (matrix.column_step % 4 == 0 && (matrix.pointer.is_list || matrix.pointer.bits() % 4 == 0))
    return;
  call.unsupported(tr("for 8-bit integers, {} and the address of {} must be multiples of 4",
                      "对于 8 位整数，{} 和 {} 的地址都必须是 4 的倍数", matrix.step_name,
                      matrix.name));
}

}  // namespace

void gemm_strided_ex(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, Type a_type,
                     i64 lda, i64 stride_a, P b, Type b_type, i64 ldb, i64 stride_b, P beta, P c,
                     Type c_type, i64 ldc, i64 stride_c, i64 batch, cublasComputeType_t compute,
                     int /*algorithm*/) {
  call.numbers("transa transb m n k alpha A Atype lda B Btype ldb beta C Ctype ldc batchCount");
  call.choice("transa", op_a, 3);
  call.choice("transb", op_b, 3);
  call.at_least("m", m);
  call.at_least("n", n);
  call.at_least("k", k);
  Product product{.op_a = op_a, .op_b = op_b};
  product.a = call.matrix("A", a.as(a_type), op_a, m, k, "lda", lda).batched(batch, stride_a);
  product.b = call.matrix("B", b.as(b_type), op_b, k, n, "ldb", ldb).batched(batch, stride_b);
  product.c = call.matrix("C", c.as(c_type), m, n, "ldc", ldc).batched(batch, stride_c);
  call.at_least("batchCount", batch);
  if (call.failed() || m == 0 || n == 0 || batch == 0) return;

  product.precision = precision_for(call, with_math_mode(call, compute), a_type, b_type, c_type);
  product.alpha = call.scalar("alpha", alpha.as(product.precision.scalars));
  product.beta = call.scalar("beta", beta.as(product.precision.scalars));
  product.c.exclusive = true;
  call.given("C", c.address);
  check_alignment(call, product.c);
  for (const Argument* input : {&product.a, &product.b}) {
    if (k != 0 && product.alpha.is_known_nonzero()) call.given(input->name, input->pointer.address);
    check_alignment(call, *input);
    if (c_type == CUDA_R_32I) check_words(call, *input);
  }
  call.submit(std::move(product));
}

void gemm_batched_ex(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, Type a_type,
                     i64 lda, P b, Type b_type, i64 ldb, P beta, P c, Type c_type, i64 ldc,
                     i64 batch, cublasComputeType_t compute, int algorithm) {
  gemm_strided_ex(call, op_a, op_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0, beta, c,
                  c_type, ldc, 0, batch, compute, algorithm);
}

void gemm_ex(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, Type a_type, i64 lda,
             P b, Type b_type, i64 ldb, P beta, P c, Type c_type, i64 ldc,
             cublasComputeType_t compute, int algorithm) {
  gemm_batched_ex(call, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type,
                  ldc, 1, compute, algorithm);
}

void gemm_single_ex(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, Type a_type,
                    i64 lda, P b, Type b_type, i64 ldb, P beta, P c, Type c_type, i64 ldc) {
  if (is_complex(alpha.type) != is_complex(c_type))
    call.unsupported(tr("it has no form with these types", "它没有使用这些类型的形式"));
  gemm_ex(call, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
          CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

void gemm_strided(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, i64 lda,
                  i64 stride_a, P b, i64 ldb, i64 stride_b, P beta, P c, i64 ldc, i64 stride_c,
                  i64 batch) {
  call.numbers("transa transb m n k alpha A lda B ldb beta C ldc batchCount");
  cublasComputeType_t compute = is_double(c.type) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
  if (c.type == CUDA_R_16F) compute = CUBLAS_COMPUTE_16F;
  gemm_strided_ex(call, op_a, op_b, m, n, k, alpha, a, a.type, lda, stride_a, b, b.type, ldb,
                  stride_b, beta, c, c.type, ldc, stride_c, batch, compute, CUBLAS_GEMM_DEFAULT);
}

void gemm(Blas& call, Op op_a, Op op_b, i64 m, i64 n, i64 k, P alpha, P a, i64 lda, P b, i64 ldb,
          P beta, P c, i64 ldc, i64 batch) {
  gemm_strided(call, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, batch);
}

void gemv_strided(Blas& call, Op op, i64 m, i64 n, P alpha, P a, i64 lda, i64 stride_a, P x,
                  i64 incx, i64 stride_x, P beta, P y, i64 incy, i64 stride_y, i64 batch) {
  call.choice("trans", op, 3);
  call.at_least("m", m);
  call.at_least("n", n);
  const bool plain = op == CUBLAS_OP_N;
  Product product{.precision = precision_for(alpha.type), .op_a = op, .op_b = CUBLAS_OP_N};
  product.a = call.matrix("A", a, m, n, "lda", lda).batched(batch, stride_a);
  product.b = any_vector("x", x, plain ? n : m, "incx", incx).batched(batch, stride_x);
  product.c = call.vector("y", y, plain ? m : n, "incy", incy).batched(batch, stride_y);
  call.at_least("batchCount", batch);
  if (m == 0 || n == 0 || batch == 0) return;
  product.c.exclusive = true;
  product.alpha = call.scalar("alpha", alpha);
  product.beta = call.scalar("beta", beta);
  call.submit(std::move(product));
}

void gemv(Blas& call, Op op, i64 m, i64 n, P alpha, P a, i64 lda, P x, i64 incx, P beta, P y,
          i64 incy, i64 batch) {
  gemv_strided(call, op, m, n, alpha, a, lda, 0, x, incx, 0, beta, y, incy, 0, batch);
}

void ger(Blas& call, i64 m, i64 n, P alpha, P x, i64 incx, P y, i64 incy, P a, i64 lda) {
  call.numbers("m n alpha x incx y incy A lda");
  call.at_least("m", m);
  call.at_least("n", n);
  const Argument left = call.vector("x", x, m, "incx", incx);
  const Argument right = call.vector("y", y, n, "incy", incy);
  const Argument out = call.matrix("A", a, m, n, "lda", lda);
  if (m == 0 || n == 0) return;
  const Op op = call.conjugates ? CUBLAS_OP_C : CUBLAS_OP_T;
  call.submit([=, scalar = call.scalar("alpha", alpha)](Run& run) {
    const Complex factor = scalar.get(run);
    const View column = left.use(run, Access::Read);
    const View row = apply(op, right.use(run, Access::Read));
    const View to = out.use(run, Access::Update);
    count(run, a.type, static_cast<double>(m) * static_cast<double>(n), {m, n});
    if (!run.failed()) multiply(precision_for(a.type), to, factor, column, row, {1, to});
  });
}

void geam(Blas& call, Op op_a, Op op_b, i64 m, i64 n, P alpha, P a, i64 lda, P beta, P b, i64 ldb,
          P c, i64 ldc) {
  call.numbers("transa transb m n alpha A lda beta B ldb C ldc");
  call.choice("transa", op_a, 3);
  call.choice("transb", op_b, 3);
  call.at_least("m", m);
  call.at_least("n", n);
  const Argument out = call.matrix("C", c, m, n, "ldc", ldc);
  if (m == 0 || n == 0) return;
  const auto term = [&](const Scalar& factor, Op op, const char* name, P pointer,
                        const char* ld_name, i64 ld) {
    const bool counts = factor.is_known_nonzero() || call.has_device_pointers();
    const Argument matrix = counts ? call.matrix(name, pointer, op, m, n, ld_name, ld) : Argument{};
    if (counts && pointer.address == c.address && (op != CUBLAS_OP_N || ld != ldc)) {
      call.invalid("", tr("{0} can be C itself only if it is not transposed and {1} is ldc",
                          "只有在不转置且 {1} 等于 ldc 时，{0} 才能与 C 相同", name, ld_name));
    }
    return [=](Run& run) {
      const Complex by = factor.get(run);
      return by == 0.0 ? Term{} : Term{by, apply(op, matrix.use(run, Access::Read))};
    };
  };
  const auto first = term(call.scalar("alpha", alpha), op_a, "A", a, "lda", lda);
  const auto second = term(call.scalar("beta", beta), op_b, "B", b, "ldb", ldb);
  call.submit([=](Run& run) {
    const Term one = first(run);
    const Term other = second(run);
    const View to = out.use(run, Access::Write);
    count(run, c.type, 0, {m, n});
    if (!run.failed()) combine(to, one, other);
  });
}

void dgmm(Blas& call, Side side, i64 m, i64 n, P a, i64 lda, P x, i64 incx, P c, i64 ldc) {
  call.choice("mode", side, 2);
  call.at_least("m", m);
  call.at_least("n", n);
  const Argument in = call.matrix("A", a, m, n, "lda", lda);
  const Argument out = call.matrix("C", c, m, n, "ldc", ldc);
  if (m == 0 || n == 0) return;
  const bool by_rows = side == CUBLAS_SIDE_LEFT;
  call.submit([=](Run& run) {
    const auto turn = [by_rows](const View& view) { return by_rows ? view.transposed() : view; };
    const View from = turn(in.use(run, Access::Read));
    const View factors = any_vector("x", x, from.columns, "incx", incx).use(run, Access::Read);
    const View to = turn(out.use(run, Access::Write));
    if (run.failed()) return;
    count(run, c.type, static_cast<double>(m * n) / 2, {m, n});
    // A few elements of each row at a time, so that the cache keeps their columns.
    const i64 most = by_rows ? 16 : to.rows;
    for (i64 first = 0; first < to.rows; first += most) {
      const i64 length = std::min(most, to.rows - first);
      for (i64 line = 0; line < to.columns; ++line)
        combine(to.block(first, line, length, 1),
                {factors.get(line), from.block(first, line, length, 1)});
    }
  });
}

}  // namespace warplab::libraries::blas
