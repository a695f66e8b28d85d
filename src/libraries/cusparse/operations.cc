// The calls that compute. Each has forms that only test its arguments.
#include "libraries/cusparse/arithmetic.h"

using namespace warplab;
using namespace warplab::libraries;
using namespace warplab::libraries::sparse;

namespace {

// Programs allocate what they are told, and some take 0 for a failure.
constexpr int kBufferBytes = 16;

Argument named(const char* name, Argument argument) {
  argument.name = name;
  return argument;
}

// What the generic calls share: c = alpha op(a) op_b(b) + beta c, or a solve for c.
class Operation : public SparseCall {
 public:
  Operation(const char* function, cusparseHandle_t handle, cusparseOperation_t op,
            const void* alpha, cusparseConstSpMatDescr_t a, Type compute)
      : SparseCall(function),
        context_(find<Context>("handle", handle)),
        op_(op),
        compute_(compute),
        alpha_(scalar_of("alpha", alpha)),
        a_(find<SparseMatrix>("matA", a)) {}

  Operation& vectors(cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y) {
    b_ = named("vecX", find<DenseVector>("vecX", x));
    c_ = named("vecY", find<DenseVector>("vecY", y));
    return check();
  }

  Operation& matrices(cusparseOperation_t op_b, cusparseConstDnMatDescr_t b,
                      cusparseDnMatDescr_t c) {
    op_b_ = op_b;
    b_ = named("matB", find<DenseMatrix>("matB", b));
    c_ = named("matC", find<DenseMatrix>("matC", c));
    return check();
  }

  cusparseStatus_t tell_size(size_t* bytes) { return answer("bufferSize", bytes, kBufferBytes); }

  cusparseStatus_t multiply(const void* beta) {
    submit(context_.stream, [op = op_, op_b = op_b_, alpha = alpha_, a = a_, b = b_, c = c_,
                             old = scalar_of("beta", beta)](Run& run) {
      const Complex factor = alpha.get(run);
      const Complex kept = old.get(run);
      Batch right = b.use_all(run, Access::Read);
      if (op_b != CUSPARSE_OPERATION_NON_TRANSPOSE)
        right.first =
            right.first.transposed().conjugate(op_b == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
      count_for(run, a, c);
      sparse::multiply(run, op, factor, a, right, kept, c.use_all(run, scaled_by(kept)));
    });
    return *this;
  }

  cusparseStatus_t solve() {
    if (a_.rows != a_.columns) invalid("matA", tr("matA is not square", "matA 不是方阵"));
    submit(context_.stream, [op = op_, alpha = alpha_, a = a_, b = b_, c = c_](Run& run) {
      const Complex factor = alpha.get(run);
      const View x = b.use(run, Access::Read);
      count_for(run, a, c);
      sparse::solve(run, op, factor, a, x, c.use(run, Access::Write));
    });
    return *this;
  }

 private:
  static void count_for(Run& run, const SparseMatrix& a, const Argument& c) {
    count(run, c.pointer.type, static_cast<double>(a.values.rows * c.columns), {a.rows, a.columns},
          c.batch);
    run.cost.passes = 1.25;
    run.cost.kernels = 3;
  }

  Scalar scalar_of(const char* name, const void* address) {
    if (size_of(compute_) == 0)
      unsupported(tr("computeType is not a type of number", "computeType 不是数值类型"));
    return scalar(name, Pointer(address).as(compute_),
                  context_.pointers == CUSPARSE_POINTER_MODE_DEVICE);
  }

  Operation& check() {
    const Type type = a_.values.pointer.type;
    choice("opA", op_, is_complex(type) ? 3 : 2);
    choice("opB", op_b_, is_complex(type) ? 3 : 2);
    const Type result = c_.pointer.type;
    const bool narrow = size_of(real_part_of(type)) == 1 || size_of(real_part_of(type)) == 2;
    const bool widens =
        size_of(real_part_of(compute_)) == 4 && is_complex(compute_) == is_complex(type);
    if (b_.pointer.type != type || !(narrow ? widens && (result == type || result == compute_)
                                            : compute_ == type && result == type))
      unsupported(tr("the types of its operands and computeType do not go together",
                     "各操作数的类型与 computeType 不匹配"));

    const bool turned = a_.is_transposed_by(op_);
    const auto [m, k] = turned ? std::pair(a_.columns, a_.rows) : std::pair(a_.rows, a_.columns);
    const auto [inner, n] = op_b_ != CUSPARSE_OPERATION_NON_TRANSPOSE
                                ? std::pair(b_.columns, b_.rows)
                                : std::pair(b_.rows, b_.columns);
    if (k != inner || m != c_.rows || n != c_.columns) {
      invalid("", tr("the sizes do not fit: op(matA) is {}×{}, {} {}×{} and {} {}×{}",
                     "大小不匹配：op(matA) 为 {}×{}，{} 为 {}×{}，{} 为 {}×{}", m, k, b_.name,
                     inner, n, c_.name, c_.rows, c_.columns));
    }
    if (a_.values.batch != c_.batch || b_.batch != c_.batch)
      invalid("", tr("the matrices' batch counts differ", "各矩阵的批大小不一致"));
    return *this;
  }

  const Context& context_;
  cusparseOperation_t op_;
  cusparseOperation_t op_b_ = CUSPARSE_OPERATION_NON_TRANSPOSE;
  Type compute_;
  Scalar alpha_;
  const SparseMatrix& a_;
  Argument b_;
  Argument c_;
};

struct Solver {};

struct Factors {
  std::shared_ptr<i64> zero_pivot = std::make_shared<i64>(-1);
};

struct Factorisation : SparseCall {
  Factorisation(const char* function, cusparseHandle_t handle, int m, int nnz,
                cusparseMatDescr_t descriptor, Pointer values, const int* offsets,
                const int* columns, csrilu02Info_t info)
      : SparseCall(function),
        stream(find<Context>("handle", handle).stream),
        a(compressed_rows(m, m, nnz, offsets, columns, values,
                          find<IndexBase>("descrA", descriptor).base)),
        factors(find<Factors>("info", info)) {
    at_least("m", m);
    at_least("nnz", nnz);
  }

  cusparseStatus_t start() {
    submit(stream, [matrix = a, pivot = factors.zero_pivot](Run& run) {
      count(run, matrix.values.pointer.type, 0, {matrix.rows, matrix.rows});
      *pivot = factorise(run, matrix);
    });
    return *this;
  }

  cudaStream_t stream;
  SparseMatrix a;
  Factors factors;
};

}  // namespace

#define WARPLAB_PRODUCT(Name, PARAMETERS, operands)                                              \
  cusparseStatus_t Name##_bufferSize(PARAMETERS, size_t* bytes) {                                \
    return Operation(__func__, handle, opA, alpha, matA, computeType).operands.tell_size(bytes); \
  }                                                                                              \
  cusparseStatus_t Name##_preprocess(PARAMETERS, void*) {                                        \
    return Operation(__func__, handle, opA, alpha, matA, computeType).operands;                  \
  }                                                                                              \
  cusparseStatus_t Name(PARAMETERS, void*) {                                                     \
    return Operation(__func__, handle, opA, alpha, matA, computeType).operands.multiply(beta);   \
  }
// Every form has all of a call's parameters.
#pragma GCC diagnostic ignored "-Wunused-parameter"
WARPLAB_PRODUCT(cusparseSpMV, WARPLAB_SPMV, vectors(vecX, vecY))
WARPLAB_PRODUCT(cusparseSpMM, WARPLAB_SPMM, matrices(opB, matB, matC))

cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t* solver) {
  return SparseCall(__func__).create<Solver>(solver);
}

cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t solver) {
  return SparseCall(__func__).destroy<Solver>("spsvDescr", solver);
}

// These two may be given no vectors.
cusparseStatus_t cusparseSpSV_bufferSize(WARPLAB_SPSV, size_t* bytes) {
  return Operation(__func__, handle, opA, alpha, matA, computeType).tell_size(bytes);
}

cusparseStatus_t cusparseSpSV_analysis(WARPLAB_SPSV, void* /*buffer*/) {
  return Operation(__func__, handle, opA, alpha, matA, computeType);
}

cusparseStatus_t cusparseSpSV_solve(WARPLAB_SPSV) {
  return Operation(__func__, handle, opA, alpha, matA, computeType).vectors(vecX, vecY).solve();
}

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info) {
  return SparseCall(__func__).create<Factors>(info);
}

cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) {
  return SparseCall(__func__).destroy<Factors>("info", info);
}

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int* position) {
  SparseCall call(__func__);
  if (call.find<Context>("handle", handle).pointers == CUSPARSE_POINTER_MODE_DEVICE)
    call.refuse("CUSPARSE_POINTER_MODE_DEVICE");
  const std::shared_ptr<i64> pivot = call.find<Factors>("info", info).zero_pivot;
  if (!call.wait_for_device()) call.fail(CUSPARSE_STATUS_EXECUTION_FAILED);
  call.answer("position", position, *pivot);
  // This is its answer, and no failure.
  return call.failed() || *pivot < 0 ? call : CUSPARSE_STATUS_ZERO_PIVOT;
}

#define WARPLAB_FACTORISATION \
  Factorisation call(__func__, handle, m, nnz, descriptor, values, rowOffsets, columns, info)
#define WARPLAB_FACTORS(X, T)                                                                  \
  cusparseStatus_t cusparse##X##csrilu02_bufferSize(WARPLAB_ILU(T), int* bytes) {              \
    WARPLAB_FACTORISATION;                                                                     \
    return call.answer("pBufferSizeInBytes", bytes, kBufferBytes);                             \
  }                                                                                            \
  cusparseStatus_t cusparse##X##csrilu02_analysis(WARPLAB_ILU(const T), cusparseSolvePolicy_t, \
                                                  void*) {                                     \
    WARPLAB_FACTORISATION;                                                                     \
    return call;                                                                               \
  }                                                                                            \
  cusparseStatus_t cusparse##X##csrilu02(WARPLAB_ILU(T), cusparseSolvePolicy_t, void*) {       \
    WARPLAB_FACTORISATION;                                                                     \
    return call.start();                                                                       \
  }
WARPLAB_FACTORS(S, float)
WARPLAB_FACTORS(D, double)
