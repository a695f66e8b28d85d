#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/types.h"

// The syntax tree of a PTX module. Every string_view points into Module::text.
namespace warplab::ptx {

struct Operand {
  enum class Kind : u8 {
    Name,     // a register, variable, function or label, plus the offset in `bits`
    Integer,  // `bits`
    Float32,  // `bits`
    Float64,  // `bits`
    Sink,     // _
    Address,  // [items]
    Vector,   // {items}, and the two sides of a|b
    List,     // (items) of a call
  };

  Kind kind = Kind::Integer;
  bool negated = false;
  std::string_view name;
  u64 bits = 0;
  std::vector<Operand> items;
};

// A literal's bits as a value of `type`: a decimal is a double until it meets a float.
inline u64 literal_bits(const Operand& literal, Type type) {
  if (literal.kind == Operand::Kind::Float64 && bit_width(type) <= 32) {
    return std::bit_cast<u32>(static_cast<float>(std::bit_cast<double>(literal.bits)));
  }
  if (literal.kind == Operand::Kind::Float32 && type == Type::F64) {
    return std::bit_cast<u64>(double{std::bit_cast<float>(static_cast<u32>(literal.bits))});
  }
  return literal.bits;
}

// One `.loc` directive. Index 0 of Function::locations stands for "unknown".
struct Location {
  u32 file = 0;
  u32 line = 0;
  u32 column = 0;
  u32 inlined_at = 0;
};

struct Instruction {
  // The opcode with its modifiers: `ld.global.f32`.
  std::string mnemonic;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  // The operands could not be read. That matters only if the instruction is reached.
  bool malformed = false;
  u32 scope = 0;
  u32 location = 0;
  // Its first token.
  std::string_view start;
};

// One element of a variable's initial value.
struct Initializer {
  Operand value;
  // Nonzero where the element is one byte of an address: `0xFF00(generic(x))`.
  u64 byte_mask = 0;
};

enum class Linkage : u8 { Private, Visible, Weak, External };

struct Variable {
  std::string_view name;
  Space space = Space::Register;
  Linkage linkage = Linkage::Private;
  Type type = Type::B8;
  u32 vector_length = 1;
  // Array elements; 0 for an array of unknown size.
  u64 count = 1;
  u32 declared_alignment = 0;
  // `%r<12>` declares the twelve registers %r0 to %r11.
  u32 name_range = 0;
  bool managed = false;
  u32 scope = 0;
  std::vector<Initializer> initializers;

  u64 size() const { return count * vector_length * byte_size(type); }
  u32 alignment() const {
    return declared_alignment != 0 ? declared_alignment : vector_length * byte_size(type);
  }
};

struct Label {
  std::string_view name;
  u32 scope = 0;
  // The index of the instruction that follows it.
  u32 position = 0;
  // Set where the label names a `.branchtargets` list instead of a place.
  std::vector<std::string_view> branch_targets;
};

struct Function {
  std::string_view name;
  Linkage linkage = Linkage::Private;
  bool is_kernel = false;
  bool defined = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  // Such as `.maxntid 256, 1, 1`, by name without the dot.
  std::map<std::string_view, std::vector<u32>> directives;

  // The enclosing scope of each { } scope. Scope 0 is the body.
  std::vector<u32> scope_parents{0};
  std::vector<Variable> variables;
  std::vector<Label> labels;
  std::vector<Instruction> instructions;
  std::vector<Location> locations{Location{}};
};

struct Module {
  std::unique_ptr<const std::string> text;
  // 90 for sm_90 and sm_90a.
  u32 target = 0;
  // Built with -G, so the assembler would not optimise it.
  bool debug = false;
  std::map<u32, std::string> files;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  // From `.alias`: another name for a function.
  std::map<std::string_view, std::string_view> aliases;
};

}  // namespace warplab::ptx
