#include "debug/symbols/types.h"

#include <fmt/core.h>

#include <algorithm>

#include "source/lexer.h"

namespace warplab::debug {

Types::Types() {
  using enum Type::Kind;
  const auto define = [&](Type::Kind kind, u64 size, const std::vector<std::string>& names) {
    for (const std::string& spelling : names) name(add({kind, spelling, size}));
    return named_[names.front()];
  };
  define(Void, 0, {"void"});
  boolean_ = define(Bool, 1, {"bool"});
  define(Signed, 1, {"char", "int8_t"});
  define(Unsigned, 1, {"unsigned char", "uint8_t"});
  define(Signed, 2, {"short", "short int", "int16_t"});
  define(Unsigned, 2, {"unsigned short", "uint16_t"});
  integers_[1][0] = define(Signed, 4, {"int", "int32_t"});
  integers_[0][0] = define(Unsigned, 4, {"unsigned int", "unsigned", "uint32_t"});
  integers_[1][1] = define(Signed, 8, {"long", "long int", "long long", "int64_t", "ptrdiff_t"});
  integers_[0][1] = define(
      Unsigned, 8, {"unsigned long", "unsigned long long", "uint64_t", "size_t", "uintptr_t"});
  define(Float, 2, {"__half", "half"});
  define(Bfloat, 2, {"__nv_bfloat16", "nv_bfloat16"});
  floats_[0] = define(Float, 4, {"float"});
  floats_[1] = define(Float, 8, {"double"});

  const auto vector_of = [&](const Type* element, u64 count, std::string spelling) {
    Type& vector = add({Struct, std::move(spelling), element->size * count});
    for (u64 axis = 0; axis < count; ++axis)
      vector.members.push_back({std::string(1, "xyzw"[axis]), element, axis * element->size});
    name(vector);
    return &vector;
  };
  dim3_ = vector_of(integers_[0][0], 3, "dim3");
  for (const char* element : {"int", "float", "double", "half", "__half"}) {
    for (const u64 count : {2, 4})
      vector_of(named_[element], count, fmt::format("{}{}", element, count));
  }
}

void Types::name(const Type& type) {
  const Type*& first = named_.try_emplace(type.name, &type).first->second;
  const auto is_whole = [](const Type* each) {
    return each != nullptr && each->kind == Type::Kind::Struct && each->size != 0;
  };
  if (is_whole(first) && is_whole(&type) && first->size != type.size) first = nullptr;
}

const Type* Types::find(std::string_view spelling) {
  std::string words;
  for (const source::Token& token : source::tokens_of(spelling)) {
    if (token == "::") words.clear();
    if (token.kind == source::Token::Kind::Word && token != "const" && token != "volatile" &&
        token != "struct" && token != "signed") {
      words += (words.empty() ? "" : " ") + std::string(token.text);
    }
  }
  const auto found = named_.find(words);
  if (found == named_.end() || found->second == nullptr) return nullptr;
  const Type* type = found->second;
  for (auto stars = std::ranges::count(spelling, '*'); stars != 0; --stars)
    type = &pointer_to(*type);
  return type;
}

const Type& Types::pointer_to(const Type& element) {
  const Type*& known = pointers_[&element];
  if (known == nullptr) known = &add({Type::Kind::Pointer, element.name + " *", 8, &element});
  return *known;
}

const Type& Types::array_of(const Type& element, u64 count) {
  const Type*& known = arrays_[{&element, count}];
  if (known != nullptr) return *known;
  std::string spelling = element.name;
  spelling.insert(element.kind == Type::Kind::Array ? spelling.find('[') : spelling.size(),
                  count == 0 ? "[]" : fmt::format("[{}]", count));
  known = &add({Type::Kind::Array, spelling, element.plain().size * count, &element, count});
  return *known;
}

}  // namespace warplab::debug
