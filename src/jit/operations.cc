#include "jit/operations.h"

#include <algorithm>

#include "jit/vector_code.h"

namespace warplab::jit {
namespace {

using enum ScalarForm;
using enum x86::Inst::Id;
using asmjit::InstId;
using ptx::Type;
using x86::VCmpImm;

template <class... Types>
constexpr u32 types(Types... each) {
  return ((1U << static_cast<u8>(each)) | ...);
}
constexpr u32 kS32 = types(Type::S32);
constexpr u32 kU32 = types(Type::U32);
constexpr u32 kF32 = types(Type::F32);
constexpr u32 kF64 = types(Type::F64);
constexpr u32 kPred = types(Type::Pred);
constexpr u32 kInt32 = types(Type::B32, Type::S32, Type::U32);
constexpr u32 kInt64 = types(Type::B64, Type::S64, Type::U64);
constexpr u32 kAny = kInt32 | kInt64 | kF32 | kF64;

constexpr u32 kSign = 1U << 31;

void copy(VectorCode& code, const VectorOperands& v) { code.as.vmovaps(v.out, v.a); }

template <InstId kId>
void unary(VectorCode& code, const VectorOperands& v) {
  code.as.emit(kId, v.out, v.a);
}
template <InstId kId>
void binary(VectorCode& code, const VectorOperands& v) {
  code.as.emit(kId, v.out, v.a, v.b);
}
template <InstId kId, u32 kBits>
void with_constant(VectorCode& code, const VectorOperands& v) {
  code.as.emit(kId, v.out, v.a, code.constant(kBits));
}
template <InstId kId>
void fused(VectorCode& code, const VectorOperands& v) {
  code.as.vmovaps(v.out, v.c);
  code.as.emit(kId, v.out, v.a, v.b);
}
template <InstId kMultiply, InstId kAdd>
void multiply_add(VectorCode& code, const VectorOperands& v) {
  code.as.emit(kAdd, v.out, code.apply(kMultiply, v.a, v.b), v.c);
}
template <InstId kId, u32 kBits>
void from_constant(VectorCode& code, const VectorOperands& v) {
  code.as.emit(kId, v.out, code.constant(kBits), v.a);
}
void choose(VectorCode& code, const VectorOperands& v) { code.as.vblendvps(v.out, v.b, v.a, v.c); }

// The host gives its second operand for two zeros or a NaN. A GPU orders zeros and ignores a NaN.
template <InstId kId, InstId kJoinZeros>
void float_extreme(VectorCode& code, const VectorOperands& v) {
  const x86::Ymm both =
      code.apply(kJoinZeros, code.apply(kId, v.a, v.b), code.apply(kId, v.b, v.a));
  code.as.vblendvps(v.out, code.select(code.is_nan(v.a), v.b, both), v.a, code.is_nan(v.b));
}

// The truncated quotient of two doubles is exact. Unsigned lanes pass through signed conversions
// shifted by 2^31. A divisor of zero gives all ones.
template <bool kSigned, bool kRemainder>
void divide(VectorCode& code, const VectorOperands& v) {
  x86::Compiler& as = code.as;
  const auto flipped = [&](const x86::Ymm& lanes) {
    return kSigned ? lanes : code.apply(kIdVpxor, lanes, code.constant(kSign));
  };
  const x86::Ymm shift =
      kSigned ? x86::Ymm{} : code.broadcast(code.new_word(std::bit_cast<u64>(0x1p31)), true);
  const std::array operands{flipped(v.a), flipped(v.b)};
  const std::array halves{as.newXmm(), as.newXmm()};
  for (const int half : {0, 1}) {
    const std::array doubles{as.newYmm(), as.newYmm()};
    for (const int side : {0, 1}) {
      as.vcvtdq2pd(doubles[side], code.half(operands[side], half));
      if (!kSigned) as.vaddpd(doubles[side], doubles[side], shift);
    }
    const x86::Ymm quotient = code.apply(kIdVdivpd, doubles[0], doubles[1]);
    if (!kSigned) {
      as.vroundpd(quotient, quotient, x86::RoundImm::kTrunc);
      as.vsubpd(quotient, quotient, shift);
    }
    as.vcvttpd2dq(halves[half], quotient);
  }
  x86::Ymm result = flipped(code.join(halves[0], halves[1]));
  if (kRemainder) result = code.apply(kIdVpsubd, v.a, code.apply(kIdVpmulld, result, v.b));
  as.vpor(v.out, result, code.apply(kIdVpcmpeqd, v.b, code.constant(0)));
}

template <VCmpImm kOrder>
void compare_floats(VectorCode& code, const VectorOperands& v) {
  code.as.vcmpps(v.out, v.a, v.b, kOrder);
}

template <InstId kId, bool kSwapped, bool kOpposite, bool kUnsigned = false>
void compare_integers(VectorCode& code, const VectorOperands& v) {
  x86::Ymm a = kSwapped ? v.b : v.a;
  x86::Ymm b = kSwapped ? v.a : v.b;
  if (kUnsigned) {
    const x86::Ymm sign = code.constant(kSign);
    a = code.apply(kIdVpxor, a, sign);
    b = code.apply(kIdVpxor, b, sign);
  }
  code.as.emit(kId, v.out, a, b);
  if (kOpposite) code.as.vpxor(v.out, v.out, code.constant(~0U));
}

constexpr bool kNans = true;
constexpr u32 kOne = std::bit_cast<u32>(1.0F);

constexpr auto kOperations = std::to_array<Operation>({
    {"mov", kAny, copy, Copy},
    {"mov", kPred, copy},
    {"cvta.to.global", kInt64, copy, Copy},
    {"cvta.global", kInt64, copy, Copy},
    {"cvt.s64", kS32 | kU32, copy, Copy},
    {"cvt.u64", kS32 | kU32, copy, Copy},
    {"cvt.rn.f32", kS32, unary<kIdVcvtdq2ps>},
    {"selp", kAny, choose},

    {"add", kInt32, binary<kIdVpaddd>, Add},
    {"add", kInt64, binary<kIdVpaddq>, Add},
    {"sub", kInt32, binary<kIdVpsubd>, Subtract},
    {"sub", kInt64, binary<kIdVpsubq>, Subtract},
    {"mul.lo", kInt32, binary<kIdVpmulld>, MultiplyAdd},
    {"mul.wide", kS32, binary<kIdVpmuldq>, MultiplyAdd},
    {"mul.wide", kU32, binary<kIdVpmuludq>, MultiplyAdd},
    {"mad.lo", kInt32, multiply_add<kIdVpmulld, kIdVpaddd>, MultiplyAdd},
    {"mad.wide", kS32, multiply_add<kIdVpmuldq, kIdVpaddq>, MultiplyAdd},
    {"mad.wide", kU32, multiply_add<kIdVpmuludq, kIdVpaddq>, MultiplyAdd},
    {"div", kS32, divide<true, false>},
    {"div", kU32, divide<false, false>},
    {"rem", kS32, divide<true, true>},
    {"rem", kU32, divide<false, true>},
    {"neg", kS32, from_constant<kIdVpsubd, 0>},
    {"abs", kS32, unary<kIdVpabsd>},
    {"min", kS32, binary<kIdVpminsd>},
    {"min", kU32, binary<kIdVpminud>},
    {"max", kS32, binary<kIdVpmaxsd>},
    {"max", kU32, binary<kIdVpmaxud>},

    {"and", kInt32 | kInt64 | kPred, binary<kIdVpand>},
    {"or", kInt32 | kInt64 | kPred, binary<kIdVpor>},
    {"xor", kInt32 | kInt64 | kPred, binary<kIdVpxor>},
    {"not", kInt32 | kInt64 | kPred, with_constant<kIdVpxor, ~0U>},
    {"shl", kInt32, binary<kIdVpsllvd>, ShiftLeft},
    {"shl", types(Type::B64), binary<kIdVpsllvq>, ShiftLeft},
    {"shr", types(Type::B32, Type::U32), binary<kIdVpsrlvd>},
    {"shr", types(Type::B64, Type::U64), binary<kIdVpsrlvq>},
    {"shr", kS32, binary<kIdVpsravd>},

    {"add", kF32, binary<kIdVaddps>, None, kNans},
    {"add", kF64, binary<kIdVaddpd>, None, kNans},
    {"add.rn", kF32, binary<kIdVaddps>, None, kNans},
    {"sub", kF32, binary<kIdVsubps>, None, kNans},
    {"sub", kF64, binary<kIdVsubpd>, None, kNans},
    {"mul", kF32, binary<kIdVmulps>, None, kNans},
    {"mul", kF64, binary<kIdVmulpd>, None, kNans},
    {"mul.rn", kF32, binary<kIdVmulps>, None, kNans},
    {"fma.rn", kF32, fused<kIdVfmadd231ps>, None, kNans},
    {"fma.rn", kF64, fused<kIdVfmadd231pd>, None, kNans},
    {"div.rn", kF32, binary<kIdVdivps>, None, kNans},
    {"div.rn", kF64, binary<kIdVdivpd>, None, kNans},
    {"sqrt.rn", kF32, unary<kIdVsqrtps>, None, kNans},
    {"sqrt.rn", kF64, unary<kIdVsqrtpd>, None, kNans},
    {"rcp.rn", kF32, from_constant<kIdVdivps, kOne>, None, kNans},
    {"neg", kF32, with_constant<kIdVxorps, kSign>, None, kNans},
    {"abs", kF32, with_constant<kIdVandps, ~kSign>, None, kNans},
    {"min", kF32, float_extreme<kIdVminps, kIdVorps>, None, kNans},
    {"max", kF32, float_extreme<kIdVmaxps, kIdVandps>, None, kNans},

    {"setp.eq", kInt32, compare_integers<kIdVpcmpeqd, false, false>},
    {"setp.ne", kInt32, compare_integers<kIdVpcmpeqd, false, true>},
    {"setp.gt", kS32, compare_integers<kIdVpcmpgtd, false, false>},
    {"setp.le", kS32, compare_integers<kIdVpcmpgtd, false, true>},
    {"setp.lt", kS32, compare_integers<kIdVpcmpgtd, true, false>},
    {"setp.ge", kS32, compare_integers<kIdVpcmpgtd, true, true>},
    {"setp.gt", kU32, compare_integers<kIdVpcmpgtd, false, false, true>},
    {"setp.le", kU32, compare_integers<kIdVpcmpgtd, false, true, true>},
    {"setp.lt", kU32, compare_integers<kIdVpcmpgtd, true, false, true>},
    {"setp.ge", kU32, compare_integers<kIdVpcmpgtd, true, true, true>},
    {"setp.eq", kF32, compare_floats<VCmpImm::kEQ_OQ>},
    {"setp.ne", kF32, compare_floats<VCmpImm::kNEQ_OQ>},
    {"setp.lt", kF32, compare_floats<VCmpImm::kLT_OQ>},
    {"setp.le", kF32, compare_floats<VCmpImm::kLE_OQ>},
    {"setp.gt", kF32, compare_floats<VCmpImm::kGT_OQ>},
    {"setp.ge", kF32, compare_floats<VCmpImm::kGE_OQ>},
    {"setp.equ", kF32, compare_floats<VCmpImm::kEQ_UQ>},
    {"setp.neu", kF32, compare_floats<VCmpImm::kNEQ_UQ>},
    {"setp.ltu", kF32, compare_floats<VCmpImm::kNGE_UQ>},
    {"setp.leu", kF32, compare_floats<VCmpImm::kNGT_UQ>},
    {"setp.gtu", kF32, compare_floats<VCmpImm::kNLE_UQ>},
    {"setp.geu", kF32, compare_floats<VCmpImm::kNLT_UQ>},
});

}  // namespace

const Operation* find_operation(const lower::Instruction& instruction) {
  const auto type = instruction.type();
  // These would pack, unpack or combine.
  const bool is_compound = instruction.results.size() != 1 ||
                           (instruction.opcode() == "mov" && instruction.sources.size() != 1) ||
                           (instruction.sources.size() > 2 &&
                            (instruction.opcode() == "min" || instruction.opcode() == "max"));
  if (!type || is_compound) return nullptr;
  const std::string_view mnemonic = instruction.mnemonic;
  const std::string_view stem = mnemonic.substr(0, mnemonic.rfind('.'));
  const auto* found = std::ranges::find_if(kOperations, [&](const Operation& operation) {
    return operation.stem == stem && (operation.types & types(*type)) != 0;
  });
  return found == kOperations.end() ? nullptr : found;
}

}  // namespace warplab::jit
