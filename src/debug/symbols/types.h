#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "support/bits.h"

namespace warplab::debug {

struct Type;

struct Member {
  // Empty for a base class, and for a union or struct without a name.
  std::string name;
  const Type* type = nullptr;
  u64 offset = 0;
  // For a bit-field: its width, and its lowest bit from `offset`.
  u32 bits = 0;
  u32 first_bit = 0;
};

struct Type {
  enum class Kind : u8 {
    Void,
    Bool,
    Signed,
    Unsigned,
    Float,
    Bfloat,
    Pointer,
    Reference,
    Array,
    Struct,
    // A typedef, or a type with a qualifier.
    Alias,
  };

  Kind kind = Kind::Void;
  std::string name;
  u64 size = 0;
  // What it points to, holds or stands for.
  const Type* element = nullptr;
  // Of an array; 0 if it is not known.
  u64 count = 0;
  std::vector<Member> members;
  std::vector<std::pair<std::string, i64>> enumerators;

  const Type& plain() const { return kind == Kind::Alias ? element->plain() : *this; }
  // Ask these of a plain type.
  bool is_floating() const { return kind == Kind::Float || kind == Kind::Bfloat; }
  bool is_signed() const { return kind == Kind::Signed; }
  bool is_integer() const { return is_signed() || kind == Kind::Unsigned || kind == Kind::Bool; }
  bool is_aggregate() const { return kind == Kind::Array || kind == Kind::Struct; }
};

// Owns types, and knows those that need no debug information.
class Types {
 public:
  Types();

  Type& add(Type type) { return all_.emplace_back(std::move(type)); }
  // The first to have a name keeps it, unless two structs of different sizes share it.
  void name(const Type& type);
  // As a cast spells it: `const unsigned int*`. Null if there is none.
  const Type* find(std::string_view spelling);
  const Type& pointer_to(const Type& element);
  const Type& array_of(const Type& element, u64 count);

  const Type& integer(bool is_signed, bool wide) const { return *integers_[is_signed][wide]; }
  const Type& floating(bool wide) const { return *floats_[wide]; }
  const Type& boolean() const { return *boolean_; }
  const Type& dim3() const { return *dim3_; }

 private:
  std::deque<Type> all_;
  std::map<std::string, const Type*, std::less<>> named_;
  std::map<const Type*, const Type*> pointers_;
  std::map<std::pair<const Type*, u64>, const Type*> arrays_;
  const Type* integers_[2][2]{};
  const Type* floats_[2]{};
  const Type* boolean_ = nullptr;
  const Type* dim3_ = nullptr;
};

}  // namespace warplab::debug
