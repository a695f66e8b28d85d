#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "libraries/cublas_lt/descriptors.h"

namespace warplab::libraries::lt {
namespace {

// The bits of cublasLtEpilogue_t.
enum Step : u32 {
  kRelu = 2,
  kBias = 4,
  kReluGradient = 8,
  kSumOfResult = 16,
  kGelu = 32,
  kGeluGradient = 64,
  kAux = 128,
  kSumOfA = 256,
  kSumOfB = 512,
  kAnySum = kSumOfResult | kSumOfA | kSumOfB,
};

// GELU by tanh, as cuBLAS has it, and its slope.
constexpr double kCubic = 0.044715;
constexpr double kScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
double gate(double x) { return 1 / (1 + std::exp(-2 * kScale * (x + kCubic * x * x * x))); }
double gelu_slope(double x) {
  const double open = gate(x);
  return open + x * open * (1 - open) * 2 * kScale * (1 + 3 * kCubic * x * x);
}

std::span<double> values_of(const Matrix& matrix) {
  return {matrix.elements<double>(), static_cast<std::size_t>(matrix.rows * matrix.columns)};
}

void sum_rows(const View& to, const View& matrix) {
  const Matrix ones(CUDA_R_64F, matrix.columns);
  std::ranges::fill(values_of(ones), 1);
  multiply(precision_for(CUDA_R_64F), to, 1, matrix, ones, {});
}

// ReLU's mask has a bit for each element, by columns.
void use_mask(const Matrix& result, const View& mask, bool writes) {
  for (i64 column = 0; column < result.columns; ++column) {
    auto* bits = reinterpret_cast<u8*>(mask.at(0, column));
    if (writes) std::fill_n(bits, mask.rows, 0);
    for (i64 row = 0; row < result.rows; ++row) {
      double& value = result.elements<double>()[column * result.rows + row];
      if (writes) bits[row / 8] |= (value >= 0 ? 1 : 0) << row % 8;
      if (!writes && (bits[row / 8] >> row % 8 & 1) == 0) value = 0;
    }
  }
}

void activate(u32 steps, const Matrix& result, const View& aux) {
  const std::span<double> values = values_of(result);
  if ((steps & kAux) != 0 && (steps & (kRelu | kReluGradient)) != 0)
    use_mask(result, aux, (steps & kRelu) != 0);
  if ((steps & kRelu) != 0) std::ranges::for_each(values, [](double& x) { x = std::max(x, 0.0); });
  if ((steps & kGelu) != 0) {
    if ((steps & kAux) != 0) assign(aux, result);
    for (double& x : values) x *= gate(x);
  }
  if ((steps & kGeluGradient) != 0) {
    const Matrix before(CUDA_R_64F, aux);
    std::ranges::transform(values, values_of(before), values.begin(),
                           [](double change, double x) { return change * gelu_slope(x); });
  }
}

// A matmul whose descriptors have been tested. It still lacks its pointers.
struct Plan {
  Plan(Call& call, const void* handle, cublasLtMatmulDesc_t descriptor,
       std::array<cublasLtMatrixLayout_t, 4> layouts);
  void operator()(Run& run) const;

  Matmul how{};
  Precision precision;
  Scalar alpha;
  Scalar beta;
  Argument a, b, c, d, bias, aux;

 private:
  void plan_epilogue(Call& call, const Layout& of_d);
};

Argument argument_of(Call& call, const char* name, const Layout& layout) {
  if (layout.order > CUBLASLT_ORDER_ROW)
    call.refuse(tr("a tiled order such as COL32", "COL32 等分块顺序"));
  call.at_least("rows", layout.rows);
  call.at_least("cols", layout.columns);
  Pointer pointer = Pointer().as(layout.type);
  pointer.is_list = layout.batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY;
  if (layout.order != CUBLASLT_ORDER_ROW)
    return call.matrix(name, pointer, layout.rows, layout.columns, "ld", layout.ld)
        .batched(layout.batch, layout.stride);
  call.at_least("ld", layout.ld, layout.columns);
  return {name, pointer, layout.rows,  layout.columns, layout.ld,
          1,    "ld",    layout.batch, layout.stride};
}

Plan::Plan(Call& call, const void* handle, cublasLtMatmulDesc_t descriptor,
           std::array<cublasLtMatrixLayout_t, 4> layouts) {
  if (handle == nullptr)
    call.fail(CUBLAS_STATUS_NOT_INITIALIZED, tr("lightHandle is null", "lightHandle 为空"));
  for (const void* layout : layouts) call.given("a matrix's layout", layout);
  if (!call.given("computeDesc", descriptor)) return;
  how = *reinterpret_cast<const Matmul*>(descriptor);
  const auto layout = [&](int index) { return *reinterpret_cast<const Layout*>(layouts[index]); };
  a = argument_of(call, "A", layout(0));
  b = argument_of(call, "B", layout(1));
  c = argument_of(call, "C", layout(2));
  d = argument_of(call, "D", layout(3));
  call.choice("TRANSA", how.op_a, 3);
  call.choice("TRANSB", how.op_b, 3);
  const View left = apply(how.op_a, {.rows = a.rows, .columns = a.columns});
  const View right = apply(how.op_b, {.rows = b.rows, .columns = b.columns});
  if (left.columns != right.rows ||
      std::pair(left.rows, right.columns) != std::pair(d.rows, d.columns) ||
      std::pair(c.rows, c.columns) != std::pair(d.rows, d.columns)) {
    call.invalid("",
                 tr("the sizes do not fit: op(A) is {}×{}, op(B) {}×{}, C {}×{} and D {}×{}",
                    "大小不匹配：op(A) 为 {}×{}，op(B) 为 {}×{}，C 为 {}×{}，D 为 {}×{}", left.rows,
                    left.columns, right.rows, right.columns, c.rows, c.columns, d.rows, d.columns));
  }
  for (Argument* input : {&a, &b, &c}) {
    if (input->batch == 1) *input = input->batched(d.batch);
    if (input->batch != d.batch || d.batch < 1)
      call.invalid("", tr("the matrices' batch counts differ", "各矩阵的批大小不一致"));
  }
  precision = precision_for(call, how.compute, a.pointer.type, b.pointer.type,
                            c.pointer.type == CUDA_R_8I ? CUDA_R_32I : c.pointer.type);
  const bool scales_integers = precision.scalars == CUDA_R_32I && how.scale_type == CUDA_R_32F;
  if (c.pointer.type != d.pointer.type || how.op_c != CUBLAS_OP_N ||
      (how.scale_type != precision.scalars && !scales_integers)) {
    call.unsupported(
        tr("C must have the type of D and not be transposed, and the scale type must suit the "
           "compute type",
           "C 必须与 D 类型相同且不转置，缩放类型必须与计算类型相符"));
  }
  if (how.pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
    call.refuse(tr("a vector for alpha", "向量形式的 alpha"));
  if (std::ranges::any_of(how.for_fp8, std::identity{}))
    call.refuse(tr("scale or amax pointers", "缩放或 amax 指针"));
  plan_epilogue(call, layout(3));
}

void Plan::plan_epilogue(Call& call, const Layout& of_d) {
  const u32 steps = how.epilogue;
  if (steps == 0 || steps > kSumOfB) call.choice("EPILOGUE", static_cast<int>(steps), 0);
  const auto typed = [&](const void* address, i32 type) {
    return Pointer(address).as(type < 0 ? of_d.type : static_cast<Type>(type));
  };
  const bool has_bias = (steps & (kBias | kAnySum)) != 0;
  bias = Argument{"bias", typed(how.bias, how.bias_type),
                  !has_bias          ? 0
                  : steps == kSumOfB ? d.columns
                                     : d.rows}
             .batched(d.batch, how.bias_stride);
  aux = Argument{
      "aux",         typed(how.aux, how.aux_type), 0, d.columns, 1, how.aux_ld, "ld", d.batch,
      how.aux_stride};
  if ((steps & kAux) != 0) aux.rows = d.rows;
  if ((steps & (kRelu | kReluGradient)) != 0) {
    aux.pointer.type = CUDA_R_8I;
    aux.rows = (aux.rows + 7) / 8;
    aux.column_step /= 8;
    aux.stride /= 8;
  }
  if ((has_bias && of_d.order == CUBLASLT_ORDER_ROW) ||
      (steps != CUBLASLT_EPILOGUE_DEFAULT && is_complex(of_d.type)) ||
      size_of(bias.pointer.type) == 0 || size_of(aux.pointer.type) == 0) {
    call.unsupported(tr("this epilogue does not go with these types, or with D stored by rows",
                        "这种收尾操作不能用于这些类型，也不能用于按行存放的 D"));
  }
}

void Plan::operator()(Run& run) const {
  const u32 steps = how.epilogue;
  const Complex factor = alpha.get(run);
  const Complex kept = beta.get(run);
  const Batch left = a.use_all(run, Access::Read);
  const Batch right = b.use_all(run, Access::Read);
  const bool in_place =
      c.operand({}).address == d.operand({}).address && c.column_step == d.column_step;
  const Batch old =
      kept != 0.0 ? c.use_all(run, in_place ? Access::Accumulate : Access::Read) : Batch{};
  const Batch biases = bias.use_all(run, (steps & kBias) != 0 ? Access::Read : Access::Write);
  const Batch saved =
      aux.use_all(run, (steps & (kRelu | kGelu)) != 0 ? Access::Write : Access::Read);
  const Batch out = d.use_all(run, Access::Write);
  if (run.failed()) return;
  const i64 k = how.op_a == CUBLAS_OP_N ? a.columns : a.rows;
  count_product(run, precision, d.rows, d.columns, k, d.batch);

  for (i64 index = 0; index < d.batch; ++index) {
    const View first = apply(how.op_a, left[index]);
    const View second = apply(how.op_b, right[index]);
    if (steps == kSumOfA || steps == kSumOfB)
      sum_rows(biases[index], steps == kSumOfA ? first : second.transposed());
    if (steps == CUBLASLT_EPILOGUE_DEFAULT || steps >= kSumOfA) {
      multiply(run, precision, out[index], factor, first, second, unless_zero(kept, old[index]));
      continue;
    }
    const Matrix result(CUDA_R_64F, d.rows, d.columns);
    multiply(run, precision, result, factor, first, second, unless_zero(kept, old[index]));
    if ((steps & kBias) != 0) combine(result, {1, result}, {1, biases[index]});
    activate(steps, result, saved[index]);
    if ((steps & kSumOfResult) != 0) sum_rows(biases[index], result);
    assign(out[index], result);
  }
}

}  // namespace
}  // namespace warplab::libraries::lt

using namespace warplab::libraries;

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                              const void* alpha, const void* A, cublasLtMatrixLayout_t Adesc,
                              const void* B, cublasLtMatrixLayout_t Bdesc, const void* beta,
                              const void* C, cublasLtMatrixLayout_t Cdesc, void* D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t* /*algo*/,
                              void* /*workspace*/, size_t /*workspaceBytes*/, cudaStream_t stream) {
  Call call(__func__, kBlasStatuses);
  lt::Plan plan(call, handle, descriptor, {Adesc, Bdesc, Cdesc, Ddesc});
  if (call.failed() || plan.d.rows == 0 || plan.d.columns == 0) return call;
  const bool on_device = plan.how.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
  plan.alpha = call.scalar("alpha", Pointer(alpha).as(plan.how.scale_type), on_device);
  plan.beta = call.scalar("beta", Pointer(beta).as(plan.how.scale_type), on_device);
  plan.a.pointer.address = A;
  plan.b.pointer.address = B;
  plan.c.pointer.address = C;
  plan.d.pointer.address = D;
  for (const Argument* matrix : {&plan.a, &plan.b, &plan.d, &plan.bias, &plan.aux}) {
    if (!matrix->operand({}).empty()) call.given(matrix->name, matrix->pointer.address);
    check_alignment(call, *matrix);
  }
  if (plan.aux.rows != 0) call.at_least("EPILOGUE_AUX_LD", plan.how.aux_ld, plan.d.rows);
  if (plan.bias.rows == 0 && plan.how.bias != nullptr) {
    call.invalid("", warplab::tr("BIAS_POINTER is set, but the epilogue has no bias",
                                 "设置了 BIAS_POINTER，但收尾操作不含偏置"));
  }
  call.submit(stream, std::move(plan));
  return call;
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                                       cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                                       cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                                       const cublasLtMatmulAlgo_t* /*algo*/,
                                       cublasLtMatmulHeuristicResult_t* result) {
  Call call(__func__, kBlasStatuses);
  const lt::Plan plan(call, handle, descriptor, {Adesc, Bdesc, Cdesc, Ddesc});
  return call.answer("result", result, cublasLtMatmulHeuristicResult_t{.wavesCount = 1});
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, cublasLtMatrixLayout_t Adesc,
    cublasLtMatrixLayout_t Bdesc, cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
    cublasLtMatmulPreference_t preference, int wanted, cublasLtMatmulHeuristicResult_t results[],
    int* found) {
  Call call(__func__, kBlasStatuses);
  call.answer("returnAlgoCount", found, 0);
  call.at_least("requestedAlgoCount", wanted, 1);
  call.given("preference", preference);
  const lt::Plan plan(call, handle, descriptor, {Adesc, Bdesc, Cdesc, Ddesc});
  call.answer("heuristicResultsArray", results, cublasLtMatmulHeuristicResult_t{.wavesCount = 1});
  return call.answer("returnAlgoCount", found, 1);
}
