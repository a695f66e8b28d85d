// The video instructions: arithmetic on chosen bytes and halves of registers, one or all at a time.
#include <algorithm>

#include "exec/context.h"
#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

enum class Operation : u8 {
  Add,
  Subtract,
  Distance,
  Min,
  Max,
  Average,
  ShiftLeft,
  ShiftRight,
  Compare,
  MultiplyAdd,
};

// Some bits of a register, or of the 64 that the first two sources make together.
struct Field {
  unsigned position = 0;
  unsigned width = 32;

  i64 of(u64 bits, bool is_signed) const {
    const u64 value = bits >> position & low_bits(width);
    return is_signed ? sign_extend(value, width) : static_cast<i64>(value);
  }
  u32 insert(i64 value, u32 into) const {
    const auto mask = static_cast<u32>(low_bits(width) << position);
    return (into & ~mask) | (static_cast<u32>(value) << position & mask);
  }
};

// One calculation. The scalar instructions have one, and the others one for each field they write.
struct Part {
  Field result;
  Field a;
  Field b;
};

struct Video {
  Operation operation = Operation::Add;
  std::vector<Part> parts;
  bool result_is_signed = false;
  bool a_is_signed = false;
  bool b_is_signed = false;
  bool saturates = false;
  bool is_scalar = false;
  // Combines each part with the third source, which otherwise gives the bits that no part writes.
  std::optional<Operation> secondary;
  // Bits 0, 1 and 2 say whether a comparison holds for less, equal and greater.
  unsigned outcomes = 0;
  bool wraps_count = false;
  // Of vmad.
  bool negates_product = false;
  bool negates_addend = false;
  bool adds_one = false;
  unsigned scale = 0;
};

i64 calculate(const Video& video, Operation operation, i64 a, i64 b) {
  const i64 count = video.wraps_count ? b & 31 : std::min<i64>(b, 32);
  switch (operation) {
    case Operation::Add:
      return a + b;
    case Operation::Subtract:
      return a - b;
    case Operation::Distance:
      return std::abs(a - b);
    case Operation::Min:
      return std::min(a, b);
    case Operation::Max:
      return std::max(a, b);
    case Operation::Average:
      return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Operation::ShiftLeft:
      return sign_extend(static_cast<u64>(a) << count, 34);
    case Operation::ShiftRight:
      return a >> count;
    default:
      return video.outcomes >> (a < b ? 0 : a == b ? 1 : 2) & 1;
  }
}

i64 saturated(i128 value, unsigned width, bool is_signed) {
  const i64 lowest = is_signed ? -(i64{1} << (width - 1)) : 0;
  return static_cast<i64>(std::clamp<i128>(value, lowest, lowest + (i64{1} << width) - 1));
}

// An H100 emulates the scalar forms, and saturates them otherwise than the manual says.
i64 saturated_scalar(i64 value, Field result, bool is_signed) {
  if (result.width == 32) return is_signed ? saturated(value, 32, true) : std::max<i64>(value, 0);
  const i64 clamped =
      saturated(is_signed && value < 0 ? i128{low_bits(32)} : i128{value}, result.width, is_signed);
  return result.width == 16 ? clamped >> result.position : clamped;
}

u32 multiply_add(const Video& video, i64 a, i64 b, u32 c) {
  const bool product_is_signed = video.a_is_signed || video.b_is_signed || video.negates_product;
  const i128 product = i128{a} * (video.negates_product ? -b : b);
  const i64 addend = Field{}.of(c, product_is_signed || video.scale != 0);
  const i128 sum =
      (product + (video.negates_addend ? -addend : addend) + (video.adds_one ? 1 : 0)) >>
      video.scale;
  if (!video.saturates) return static_cast<u32>(sum);
  return static_cast<u32>(saturated(sum, 32, product_is_signed || video.negates_addend));
}

u32 evaluate(const Video& video, u64 both, u32 c) {
  u32 result = c;
  for (const Part& part : video.parts) {
    const i64 a = part.a.of(both, video.a_is_signed);
    const i64 b = part.b.of(both, video.b_is_signed);
    if (video.operation == Operation::MultiplyAdd) return multiply_add(video, a, b, c);
    i64 value = calculate(video, video.operation, a, b);
    if (video.saturates) {
      value = video.is_scalar ? saturated_scalar(value, part.result, video.result_is_signed)
                              : saturated(value, part.result.width, video.result_is_signed);
    }
    if (video.secondary) {
      const i64 so_far = Field{}.of(result, video.result_is_signed);
      result = static_cast<u32>(calculate(video, *video.secondary, value, so_far));
    } else {
      result = part.result.insert(value, result);
    }
  }
  return result;
}

const Op* run_video(const Op* op, Context& context) {
  return context.compute_each(op, [&](unsigned thread) {
    const auto source = [&](std::size_t index) {
      return index < op->sources.size() ? static_cast<u32>(context.read(op->sources[index], thread))
                                        : 0;
    };
    return evaluate(op->attached<Video>(), u64{source(1)} << 32 | source(0), source(2));
  });
}

// The fields that a selector such as `b3210` or `h1` names, from its last digit to its first.
// Empty if it is malformed or reaches beyond `bits`.
std::vector<Field> parse_selector(std::string_view selector, unsigned bits) {
  if (!selector.starts_with('b') && !selector.starts_with('h')) return {};
  const unsigned width = selector[0] == 'b' ? 8 : 16;
  std::vector<Field> fields;
  for (const char digit : selector.substr(1)) {
    const auto index = static_cast<unsigned>(digit - '0');
    if (index >= bits / width) return {};
    fields.insert(fields.begin(), {index * width, width});
  }
  return fields;
}

std::vector<Part> take_scalar_part(Binder& binder) {
  const auto field = [&](const lower::Operand& operand) -> std::optional<Field> {
    const std::string_view selector = binder.take_selector(operand);
    if (selector.empty()) return Field{};
    const std::vector<Field> fields = parse_selector(selector, 32);
    return fields.size() == 1 ? std::optional(fields[0]) : std::nullopt;
  };
  const auto result = field(binder.instruction.results[0]);
  const auto a = field(binder.instruction.sources[0]);
  const auto b = field(binder.instruction.sources[1]);
  if (!result || !a || !b) return {};
  return {{*result, *a, {b->position + 32, b->width}}};
}

std::vector<Part> take_vector_parts(Binder& binder, unsigned count) {
  const auto fields = [&](const lower::Operand& operand, std::string_view usual, unsigned bits) {
    const std::string_view selector = binder.take_selector(operand);
    if (!selector.empty() && selector[0] != usual[0]) return std::vector<Field>{};
    return parse_selector(selector.empty() ? usual : selector, bits);
  };
  const std::string_view low = count == 2 ? "h10" : "b3210";
  const auto a = fields(binder.instruction.sources[0], low, 64);
  const auto b = fields(binder.instruction.sources[1], count == 2 ? "h32" : "b7654", 64);
  std::vector<Part> parts;
  if (a.size() != count || b.size() != count) return parts;
  for (const Field result : fields(binder.instruction.results[0], low, 32)) {
    parts.push_back({result, a[result.position / result.width], b[result.position / result.width]});
  }
  return parts;
}

void take_modifiers(Binder& binder, Video& video) {
  const bool compares = video.operation == Operation::Compare;
  video.result_is_signed = !compares && binder.take_type() == Type::S32;
  video.a_is_signed = binder.take_type() == Type::S32;
  video.b_is_signed = binder.take_type() == Type::S32;
  video.saturates = binder.take(Mod::Sat);
  constexpr std::array kSecondaries{Operation::Add, Operation::Min, Operation::Max};
  if (const auto index = binder.take_one_of({Mod::Add, Mod::Min, Mod::Max})) {
    video.secondary = kSecondaries[*index];
  }
  if (compares) {
    video.outcomes =
        binder.take_one_of({Mod::Lt, Mod::Eq, Mod::Le, Mod::Gt, Mod::Ne, Mod::Ge}).value_or(0) + 1;
  } else if (video.operation == Operation::MultiplyAdd) {
    // Lowering turns the operands' minus signs into these modifiers.
    video.negates_product = binder.take(Mod::NegateA) != binder.take(Mod::NegateB);
    video.negates_addend = binder.take(Mod::NegateC);
    video.adds_one = binder.take(Mod::Po);
    video.scale = binder.take(Mod::Shr7) ? 7 : binder.take(Mod::Shr15) ? 15 : 0;
  } else {
    video.wraps_count = binder.take_one_of({Mod::Clamp, Mod::Wrap}) == 1U;
  }
}

template <Operation kOperation, unsigned kCount = 1>
bool bind_video(Binder& binder) {
  const std::size_t sources = binder.sources().size();
  if (binder.results().size() != 1 || sources < 2 || sources > 3) return false;
  Video video{kOperation,
              kCount == 1 ? take_scalar_part(binder) : take_vector_parts(binder, kCount)};
  if (video.parts.empty()) return false;
  video.is_scalar = kCount == 1;
  take_modifiers(binder, video);
  binder.attach(std::move(video));
  return binder.expect_all(binder.results(), Width::Narrow) &&
         binder.expect_all(binder.sources(), Width::Narrow) && binder.use(run_video);
}

}  // namespace

constinit const InstructionRows kVideoInstructions{
    {Opcode::Vabsdiff, bind_video<Operation::Distance>},
    {Opcode::Vabsdiff2, bind_video<Operation::Distance, 2>},
    {Opcode::Vabsdiff4, bind_video<Operation::Distance, 4>},
    {Opcode::Vadd, bind_video<Operation::Add>},
    {Opcode::Vadd2, bind_video<Operation::Add, 2>},
    {Opcode::Vadd4, bind_video<Operation::Add, 4>},
    {Opcode::Vavrg2, bind_video<Operation::Average, 2>},
    {Opcode::Vavrg4, bind_video<Operation::Average, 4>},
    {Opcode::Vmad, bind_video<Operation::MultiplyAdd>},
    {Opcode::Vmax, bind_video<Operation::Max>},
    {Opcode::Vmax2, bind_video<Operation::Max, 2>},
    {Opcode::Vmax4, bind_video<Operation::Max, 4>},
    {Opcode::Vmin, bind_video<Operation::Min>},
    {Opcode::Vmin2, bind_video<Operation::Min, 2>},
    {Opcode::Vmin4, bind_video<Operation::Min, 4>},
    {Opcode::Vset, bind_video<Operation::Compare>},
    {Opcode::Vset2, bind_video<Operation::Compare, 2>},
    {Opcode::Vset4, bind_video<Operation::Compare, 4>},
    {Opcode::Vshl, bind_video<Operation::ShiftLeft>},
    {Opcode::Vshr, bind_video<Operation::ShiftRight>},
    {Opcode::Vsub, bind_video<Operation::Subtract>},
    {Opcode::Vsub2, bind_video<Operation::Subtract, 2>},
    {Opcode::Vsub4, bind_video<Operation::Subtract, 4>},
};

}  // namespace warplab::exec
