// Plans, and transforms on one GPU.
#include <cmath>

#include "libraries/cufft/plan.h"

using namespace warplab;
using namespace warplab::libraries;
using namespace warplab::libraries::fft;

namespace {

int version_of_library() { return cuda_major() == 12 ? 11401 : CUFFT_VERSION; }

cufftResult create(const char* function, cufftHandle* handle, const std::optional<Shape>& shape) {
  Call call(function, kStatuses);
  if (shape) shape->check(call);
  Handles<Plan>::create(call, handle, {shape});
  return call;
}

cufftResult estimate(const char* function, const Shape& shape, size_t* work_size) {
  Call call(function, kStatuses);
  shape.check(call);
  return call.answer("workSize", work_size, 0);
}

cufftResult make(const char* function, cufftHandle handle, const Shape& shape, size_t* work_size) {
  PlanCall call(function, handle);
  if (call.plan.shape)
    call.fail(CUFFT_INVALID_PLAN, tr("the plan has been made already", "这个计划已经生成过了"));
  shape.check(call);
  if (work_size != nullptr) std::fill_n(work_size, std::max<size_t>(1, call.plan.gpus.size()), 0);
  if (!call.failed()) call.plan.shape = shape;
  return call;
}

Signal use(Run& run, const char* name, const void* address, Signal signal, Access access) {
  memory::Operand operand{name, Pointer(address).bits(), size_of(signal.type), access};
  for (int axis = 0; axis < 4; ++axis)
    operand.axes[3 - axis] = {static_cast<u64>(signal.sizes[axis]), signal.steps[axis]};
  signal.data = run.use(operand);
  return signal;
}

void count_transform(Run& run, const Shape& shape) {
  const auto [batch, x, y, z] = shape.sizes;
  const auto n = static_cast<double>(x * y * z);
  const double multiply_adds =
      (shape.types.input == shape.types.output ? 2.5 : 1.25) * n * std::log2(n);
  const Type type = real_part_of(shape.types.input);
  if (shape.rank == 1) count(run, type, multiply_adds, {z}, batch);
  if (shape.rank == 2) count(run, type, multiply_adds, {y, z}, batch);
  if (shape.rank == 3) count(run, type, multiply_adds, {x, y, z}, batch);
  // A kernel does as long a transform as fits in shared memory.
  double kernels = 0;
  for (const i64 size : {x, y, z})
    kernels += size <= 8192 ? size > 1 : std::ceil(std::log2(size) / 11);
  run.cost.passes = std::max(1.0, kernels);
  run.cost.kernels = static_cast<u32>(run.cost.passes);
}

cufftResult execute(const char* function, cufftHandle handle, std::optional<Types> types,
                    const void* input, void* output, int direction) {
  PlanCall call(function, handle);
  if (!call.plan.shape)
    call.fail(CUFFT_INVALID_PLAN, tr("the plan has not been made", "这个计划尚未生成"));
  if (call.failed()) return call;
  const Shape& shape = *call.plan.shape;
  if (types.value_or(shape.types) != shape.types)
    call.unsupported(tr("the plan was made for another type of transform",
                        "这个计划是为另一种类型的变换生成的"));
  const auto [from, to] = shape.types;
  if (from == to && direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
    call.choice("direction", direction, 0);
  const u32 alignment = std::max(size_of(from), size_of(to));
  if ((Pointer(input).bits() | Pointer(output).bits()) % alignment != 0)
    call.invalid("", tr("idata and odata must be aligned to {} bytes",
                        "idata 和 odata 必须按 {} 字节对齐", alignment));
  const bool inverse = from == to ? direction == CUFFT_INVERSE : is_complex(from);
  call.submit(call.plan.stream, [=](Run& run) {
    const bool in_place = input == output;
    const Signal source =
        use(run, "idata", input, shape.signal(from, shape.in_steps, in_place), Access::Read);
    const Signal target =
        use(run, "odata", output, shape.signal(to, shape.out_steps, in_place), Access::Write);
    if (run.failed()) return;
    count_transform(run, shape);
    fft::transform(run, shape.sizes, source, target, inverse);
  });
  return call;
}

}  // namespace

#define WARPLAB_ON_HANDLE(shape, arguments, ...)                                      \
  cufftResult cufftMakePlan##shape(cufftHandle plan, __VA_ARGS__, size_t* workSize) { \
    return make(__func__, plan, Shape arguments, workSize);                           \
  }                                                                                   \
  cufftResult cufftGetSize##shape(cufftHandle, __VA_ARGS__, size_t* workSize) {       \
    return estimate(__func__, Shape arguments, workSize);                             \
  }
#define WARPLAB_SHAPE(shape, arguments, ...)                        \
  WARPLAB_ON_HANDLE(shape, arguments, __VA_ARGS__)                  \
  cufftResult cufftPlan##shape(cufftHandle* plan, __VA_ARGS__) {    \
    return create(__func__, plan, Shape arguments);                 \
  }                                                                 \
  cufftResult cufftEstimate##shape(__VA_ARGS__, size_t* workSize) { \
    return estimate(__func__, Shape arguments, workSize);           \
  }
WARPLAB_SHAPE(1d, (nx, type, batch), int nx, cufftType type, int batch)
WARPLAB_SHAPE(2d, (nx, ny, type), int nx, int ny, cufftType type)
WARPLAB_SHAPE(3d, (nx, ny, nz, type), int nx, int ny, int nz, cufftType type)
WARPLAB_SHAPE(Many, (rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch),
              int rank, int* n, int* inembed, int istride, int idist, int* onembed, int ostride,
              int odist, cufftType type, int batch)
WARPLAB_ON_HANDLE(Many64, (rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch),
                  int rank, long long* n, long long* inembed, long long istride, long long idist,
                  long long* onembed, long long ostride, long long odist, cufftType type,
                  long long batch)

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t* workSize,
                                cudaDataType /*executionType*/) {
  return make(
      __func__, plan,
      {rank, n, inembed, istride, idist, onembed, ostride, odist, {inputType, outputType}, batch},
      workSize);
}

cufftResult cufftCreate(cufftHandle* plan) { return create(__func__, plan, std::nullopt); }

cufftResult cufftDestroy(cufftHandle plan) {
  Call call(__func__, kStatuses);
  Handles<Plan>::destroy(call, "plan", plan, CUFFT_INVALID_PLAN);
  return call;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  PlanCall call(__func__, plan);
  call.plan.stream = stream;
  return call;
}

cufftResult cufftGetSize(cufftHandle plan, size_t* workSize) {
  return PlanCall(__func__, plan).answer("workSize", workSize, 0);
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* /*workArea*/) {
  return PlanCall(__func__, plan);
}
cufftResult cufftSetAutoAllocation(cufftHandle plan, int /*allocates*/) {
  return PlanCall(__func__, plan);
}

cufftResult cufftGetVersion(int* version) {
  return Call(__func__, kStatuses).answer("version", version, version_of_library());
}

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  return Call(__func__, kStatuses).answer_property(type, value, version_of_library(), 1000);
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* idata, cufftComplex* odata,
                         int direction) {
  return execute(__func__, plan, CUFFT_C2C, idata, odata, direction);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleComplex* odata,
                         int direction) {
  return execute(__func__, plan, CUFFT_Z2Z, idata, odata, direction);
}

#define WARPLAB_ONE_WAY(kind, Input, Output)                                   \
  cufftResult cufftExec##kind(cufftHandle plan, Input* idata, Output* odata) { \
    return execute(__func__, plan, CUFFT_##kind, idata, odata, 0);             \
  }
WARPLAB_ONE_WAY(R2C, cufftReal, cufftComplex)
WARPLAB_ONE_WAY(C2R, cufftComplex, cufftReal)
WARPLAB_ONE_WAY(D2Z, cufftDoubleReal, cufftDoubleComplex)
WARPLAB_ONE_WAY(Z2D, cufftDoubleComplex, cufftDoubleReal)

cufftResult cufftXtExec(cufftHandle plan, void* idata, void* odata, int direction) {
  return execute(__func__, plan, std::nullopt, idata, odata, direction);
}

#define WARPLAB_LACKS(name) \
  cufftResult cufft##name(...) { refuse_missing(__func__); }
#include <warplab/libraries/cufft_missing.def>
