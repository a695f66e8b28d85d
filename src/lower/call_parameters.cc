#include "lower/decode.h"

namespace warplab::lower {
namespace {

struct Field {
  Operand word;
  Operand position;
  Operand length;
  bool fills_word = false;
};

std::optional<Field> find_field(std::span<const Operand> words, u64 offset, ptx::Type type) {
  if (offset / 8 >= words.size()) return std::nullopt;
  const Operand& word = words[offset / 8];
  const u64 word_bits = word.width == Width::Wide ? 64 : 32;
  const u64 position = offset % 8 * 8;
  const u64 length = std::min(ptx::bit_width(type), 64U);
  if (position + length > word_bits) return std::nullopt;
  return Field{word, Operand::immediate(position), Operand::immediate(length), length == word_bits};
}

}  // namespace

bool read_parameter(Builder& builder, std::span<const Operand> words, u64 offset, ptx::Type type,
                    const Operand& into) {
  auto field = find_field(words, offset, type);
  if (!field) return false;
  if (!into.is_register()) return true;
  if (field->word.width == Width::Wide && !field->fills_word) {
    const Operand low =
        builder.compute({Opcode::Shr, {Mod::U64}}, Width::Wide, {field->word, field->position});
    field->word = builder.compute({Opcode::Cvt, {Mod::U32, Mod::U64}}, Width::Narrow, {low});
    field->position.bits = 0;
    field->fills_word = field->length.bits == 32;
  }
  if (field->fills_word) {
    builder.move(into, field->word);
  } else {
    builder.add({Opcode::Bfe, {ptx::is_signed(type) ? Mod::S32 : Mod::U32}}, {into},
                {field->word, field->position, field->length});
  }
  return true;
}

bool write_parameter(Builder& builder, std::span<const Operand> words, u64 offset, ptx::Type type,
                     const Operand& from) {
  const auto field = find_field(words, offset, type);
  if (!field) return false;
  if (field->fills_word) {
    builder.move(field->word, from);
    return true;
  }
  const bool wide = field->word.width == Width::Wide;
  const Operand value =
      wide ? builder.compute({Opcode::Cvt, {Mod::U64, Mod::U32}}, Width::Wide, {from}) : from;
  builder.add({Opcode::Bfi, {bits_of(field->word.width)}}, {field->word},
              {value, field->word, field->position, field->length});
  return true;
}

}  // namespace warplab::lower
