#pragma once

#include "debug/history/moment.h"

// What is in this folder throws an Error where an expression is wrong or has no value.
namespace warplab::debug {

struct Value {
  const Type* type = nullptr;
  // A generic address, as the thread would use it. Without one, `bits` is the value.
  std::optional<u64> address;
  u64 bits = 0;
  const Member* bit_field = nullptr;

  const Type& plain() const { return type->plain(); }
};

// One level of a thread's calls, as the source has them.
struct SourceFrame {
  Frame frame;
  const Scope* scope = nullptr;
  SourceLine where;
};

// Innermost first, with inlined calls and without those of libraries.
std::vector<SourceFrame> source_frames(Stack stack);

// One thread in one of its frames: what names mean there, and what memory holds.
struct Viewpoint {
  Symbols& symbols;
  const BlockRun& block;
  unsigned thread = 0;
  SourceFrame at;
  // If set, it tells what has never been stored to.
  Moment* moment = nullptr;

  // Those of its function that have been declared, parameters first.
  std::vector<const Variable*> locals() const;
  const Variable* find_variable(std::string_view name) const;
  // A variable, a member of `this`, an enumerator, or one of CUDA's own.
  std::optional<Value> find(const std::string& name) const;
  const Definition* definition_of(const std::string& name) const {
    return symbols.definition_of(name, at.where.file, at.scope->body->function);
  }
  const Type* find_type(const std::string& spelling) const;

  Value value_of(const Variable& variable) const;
  // What a reference refers to; any other value stays.
  Value referent(Value value) const;
  Value member_of(const Value& object, const Member& member) const;
  std::optional<Value> member_named(const Value& object, std::string_view name) const;
  std::optional<Value> member_of_this(std::string_view name) const;

  // A scalar's, extended to 64 bits as its type says.
  u64 bits_of(const Value& value) const;
  double number_of(const Value& value) const;
  bool is_unset(const Value& value) const;
  // How many bytes there are from an address to the end of its array; 0 if that is not known.
  u64 room_at(u64 address) const;
};

inline constexpr std::array kBuiltInNames{"threadIdx", "blockIdx", "blockDim", "gridDim"};

// By C's rules.
Value evaluate(const source::Expression& expression, const Viewpoint& from);
bool is_true(const source::Expression& expression, const Viewpoint& from);

}  // namespace warplab::debug
