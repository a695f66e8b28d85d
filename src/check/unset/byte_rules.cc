#include "check/unset/byte_rules.h"

namespace warplab::check {
namespace {

constexpr unsigned kMarkBytes = sizeof(Marks);

u8 byte_of(u64 word, u64 index) { return index < kMarkBytes ? word >> 8 * index & 0xff : 0; }

template <class MarkAt>
Marks each_byte(unsigned bytes, MarkAt mark_at) {
  Marks marks = 0;
  for (unsigned byte = 0; byte < bytes; ++byte) marks |= Marks{mark_at(byte)} << 8 * byte;
  return marks;
}

RuleOutcome computed_from(Marks marks) { return {repeated(first_mark(marks), kMarkBytes), true}; }

// The first mark on `count` bits from `first` on, which may start below bit 0.
Mark mark_of_bits(Marks marks, i64 first, i64 count) {
  for (i64 bit = std::max<i64>(first, 0); bit < first + count; bit = bit / 8 * 8 + 8) {
    if (const Mark mark = byte_of(marks, bit / 8); mark != kSet) return mark;
  }
  return kSet;
}

// A mask like this clears a field; one that reads a field keeps few bits.
bool keeps_most_bits(u64 mask) {
  const unsigned width = std::bit_ceil(std::max<unsigned>(std::bit_width(mask), 8));
  return static_cast<unsigned>(std::popcount(mask)) > width / 2;
}

// Marks are by byte, so a byte that has had a bit field written counts as set.
Marks combine_bits(Rule rule, unsigned bytes, std::span<const u64> in) {
  return each_byte(bytes, [&](unsigned byte) -> Mark {
    const Mark a = byte_of(in[0], byte);
    const Mark b = byte_of(in[1], byte);
    if ((a == kSet) == (b == kSet)) return a;
    const u64 known = in[a == kSet ? 2 : 3];
    const u8 bits = byte_of(known, byte);
    const bool clears_field = bits != 0xff && (rule == Rule::ClearField || keeps_most_bits(known));
    const bool decided = rule == Rule::Or ? bits != 0 : bits == 0 || clears_field;
    return decided ? kSet : a | b;
  });
}

RuleOutcome shift(Rule rule, unsigned bytes, std::span<const u64> in) {
  if (in[1] != 0) return computed_from(in[1]);
  const auto count = static_cast<i64>(std::min<u64>(in[2], 64));
  const Marks marks = in[0] & low_bits(8 * bytes);
  return {each_byte(bytes,
                    [&](i64 byte) {
                      return mark_of_bits(marks,
                                          8 * byte + (rule == Rule::ShiftLeft ? -count : count), 8);
                    }),
          count % 8 != 0};
}

Marks extract_field(unsigned bytes, Marks marks, i64 position, i64 length) {
  return each_byte(bytes, [&](i64 byte) {
    return mark_of_bits(marks, position + 8 * byte, std::min<i64>(8, length - 8 * byte));
  });
}

Marks insert_field(unsigned bytes, Marks field, Marks into, i64 position, i64 length) {
  return each_byte(bytes, [&](i64 byte) {
    const i64 first = std::max(8 * byte, position);
    const i64 end = std::min(8 * byte + 8, position + length);
    return first < end ? mark_of_bits(field, first - position, end - first) : byte_of(into, byte);
  });
}

}  // namespace

RuleOutcome apply_rule(Rule rule, unsigned number, std::span<const u64> in, unsigned result) {
  const u64 kept = low_bits(8 * number);
  switch (rule) {
    case Rule::Truncate:
      return {in[0] & kept};
    case Rule::Pack:
      return {each_byte(number * in.size(),
                        [&](unsigned byte) { return byte_of(in[byte / number], byte % number); })};
    case Rule::Unpack:
      return {in[0] >> 8 * number * result & kept};
    case Rule::And:
    case Rule::Or:
    case Rule::ClearField:
      return {combine_bits(rule, number, in)};
    case Rule::ShiftLeft:
    case Rule::ShiftRight:
      return shift(rule, number, in);
    case Rule::Permute:
      if (in[2] != 0) return computed_from(in[2]);
      return {each_byte(4, [&](unsigned byte) {
        return byte_of(in[1] << 32 | (in[0] & low_bits(32)), in[3] >> 4 * byte & 7);
      })};
    case Rule::ExtractField:
      return {extract_field(number, in[0], byte_of(in[1], 0), byte_of(in[2], 0))};
    case Rule::InsertField:
      return {insert_field(number, in[0], in[1], byte_of(in[2], 0), byte_of(in[3], 0))};
    case Rule::Select:
      if (in[2] != 0) return computed_from(in[2]);
      return {in[(in[3] & 1) != 0 ? 0 : 1]};
    default:
      for (const Marks marks : in) {
        if ((marks & kept) != 0) return computed_from(marks & kept);
      }
      return {};
  }
}

}  // namespace warplab::check
