#include "debug/values/viewpoint.h"

#include <cmath>

#include "debug/symbols/names.h"
#include "exec/numeric/half.h"
#include "support/attempt.h"
#include "support/language.h"

namespace warplab::debug {
namespace {

// Where threadIdx and its kin seem to be, so that they are structs like any other.
constexpr u64 kBuiltInWindow = u64{0x79} << 56;

bool read_bytes(const Viewpoint& from, u64 address, std::span<std::byte> into) {
  const exec::LaunchConfig& config = from.block.launch->config;
  const exec::Place place = exec::locate(Space::Generic, address);
  const auto read = [&](std::span<const std::byte> memory, u64 offset) {
    if (offset > memory.size() || into.size() > memory.size() - offset) return false;
    std::ranges::copy(memory.subspan(offset, into.size()), into.begin());
    return true;
  };
  if (address - kBuiltInWindow < exec::kWindowSize) {
    const std::array built_in{config.block.position(from.thread), from.block.index, config.block,
                              config.grid};
    return read(std::as_bytes(std::span(built_in)), address - kBuiltInWindow);
  }
  if (place.space == Space::Parameter)
    return read(config.parameters, address - lower::kParameterWindow);
  if (place.space != Space::Local) return read(from.block.memory_at(place.space, place.address), 0);
  for (std::size_t at = 0; at < into.size(); ++at) {
    const std::byte* byte = from.block.local_byte(place.address + at, from.thread);
    if (byte == nullptr) return false;
    into[at] = *byte;
  }
  return true;
}

}  // namespace

std::vector<SourceFrame> source_frames(Stack stack) {
  std::vector<SourceFrame> frames;
  for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) {
    frames.push_back({*frame, frame->point->scope, frame->point->where});
    for (const Scope* body = frame->point->scope->body; body->parent != nullptr;
         body = body->parent->body) {
      if (is_users_line(body->called_from))
        frames.push_back({*frame, body->parent, body->called_from});
    }
  }
  return frames;
}

std::vector<const Variable*> Viewpoint::locals() const {
  std::vector<const Variable*> found;
  for (const Scope* scope = at.scope;; scope = scope->parent) {
    for (const Variable& variable : scope->variables) {
      if ((variable.is_parameter || variable.line <= at.where.line) &&
          find_variable(variable.name) == &variable) {
        found.push_back(&variable);
      }
    }
    if (scope == scope->body) break;
  }
  std::ranges::sort(found, {}, [](const Variable* variable) {
    return std::tuple(!variable->is_parameter, variable->line, variable);
  });
  return found;
}

const Variable* Viewpoint::find_variable(std::string_view name) const {
  // One that is declared further down hides nothing yet.
  const Variable* later = nullptr;
  for (const Scope* scope = at.scope;; scope = scope->parent) {
    for (const Variable& variable : scope->variables) {
      if (variable.name != name) continue;
      if (variable.is_parameter || variable.line <= at.where.line) return &variable;
      later = &variable;
    }
    const auto constant = std::ranges::find(scope->constants, name, &Variable::name);
    if (constant != scope->constants.end()) return &*constant;
    if (scope == scope->body) break;
  }
  const Variable* global = find_global(*at.scope->globals, name, at.scope->body->function, false);
  if (global == nullptr) return later;
  return attempt([&] { return member_of_this(name); }).value_or(std::nullopt) ? nullptr : global;
}

std::optional<Value> Viewpoint::member_of_this(std::string_view name) const {
  const Variable* self = find_variable("this");
  if (self == nullptr) return std::nullopt;
  const Value object{self->type->plain().element, bits_of(value_of(*self))};
  if (const auto member = member_named(object, name)) return member;
  // In a lambda that has captured it.
  for (const char* captured : {"this", "__this"}) {
    const auto outer = member_named(object, captured);
    if (!outer || outer->plain().kind != Type::Kind::Pointer) continue;
    if (const auto member = member_named({outer->plain().element, bits_of(*outer)}, name))
      return member;
  }
  return std::nullopt;
}

std::optional<Value> Viewpoint::find(const std::string& name) const {
  Types& types = symbols.types;
  for (std::size_t index = 0; index < kBuiltInNames.size(); ++index) {
    if (name == kBuiltInNames[index])
      return Value{&types.dim3(), kBuiltInWindow + index * sizeof(Dim3)};
  }
  const bool is_defined = definition_of(name) != nullptr;
  if (const Variable* variable = find_variable(name)) {
    const bool has_value = !variable->home.symbol.empty() || variable->home.constant;
    return has_value || !is_defined ? std::optional(value_of(*variable)) : std::nullopt;
  }
  if (const auto member = member_of_this(name)) return member;
  if (const Variable* used =
          find_global(*at.scope->globals, name, at.scope->body->function, !is_defined))
    return value_of(*used);
  const auto number = [&](u64 bits) { return Value{&types.integer(true, false), {}, bits}; };
  if (name == "warpSize") return number(exec::kWarpSize);
  if (name == "$lane") return number(thread % exec::kWarpSize);
  if (name == "$warp") return number(thread / exec::kWarpSize);
  if (name == "true" || name == "false") return Value{&types.boolean(), {}, name == "true"};
  if (name == "nullptr" || name == "NULL") return Value{types.find("void*")};
  if (name != "INFINITY" && name != "NAN") return std::nullopt;
  return Value{&types.floating(false), {}, std::bit_cast<u32>(name == "NAN" ? NAN : INFINITY)};
}

const Type* Viewpoint::find_type(const std::string& spelling) const {
  const std::string name = spelling.substr(0, spelling.find('*'));
  for (const Scope* scope = at.scope; scope != nullptr; scope = scope->parent) {
    const auto found = scope->type_names.find(name);
    if (found == scope->type_names.end()) continue;
    const Type* type = found->second;
    for (std::size_t stars = spelling.size() - name.size(); stars != 0; --stars)
      type = &symbols.types.pointer_to(*type);
    return type;
  }
  return symbols.types.find(spelling);
}

Value Viewpoint::value_of(const Variable& variable) const {
  const Home& home = variable.home;
  if (home.constant && !variable.type->plain().is_aggregate())
    return {variable.type, {}, *home.constant};
  if (variable.lost_at != 0 && at.where.line > variable.lost_at) {
    throw Error{tr("the compiler has removed line {}'s change to {}, as nothing uses that value",
                   "编译器删去了第 {} 行对 {} 的修改，因为那个值没有被用到", variable.lost_at,
                   variable.name)};
  }
  std::optional<u64> address;
  if (!home.symbol.empty())
    address = block.launch->kernel->address_of(home, at.frame.point->function, at.frame.local_base);
  if (!address) {
    throw Error{
        tr("the compiler has kept no value for {}", "编译器没有保留 {} 的值", variable.name)};
  }
  *address += home.offset;
  if (home.beyond_pointer)
    address = bits_of({&symbols.types.integer(false, true), address}) + *home.beyond_pointer;
  const Type& type = variable.type->plain();
  if (home.is_dynamic_shared && type.kind == Type::Kind::Array && type.element->plain().size != 0) {
    const u64 count = block.launch->config.dynamic_shared_bytes / type.element->plain().size;
    return {&symbols.types.array_of(*type.element, count), address};
  }
  return referent({variable.type, address});
}

Value Viewpoint::referent(Value value) const {
  if (value.plain().kind != Type::Kind::Reference) return value;
  return {value.plain().element, bits_of(value)};
}

Value Viewpoint::member_of(const Value& object, const Member& member) const {
  return referent(
      {member.type, *object.address + member.offset, 0, member.bits != 0 ? &member : nullptr});
}

std::optional<Value> Viewpoint::member_named(const Value& object, std::string_view name) const {
  const std::vector<Member>& members = object.plain().members;
  const auto own = std::ranges::find(members, name, &Member::name);
  if (own != members.end()) return member_of(object, *own);
  for (const Member& part : members) {
    if (!part.name.empty()) continue;
    if (const auto found = member_named(member_of(object, part), name)) return found;
  }
  return std::nullopt;
}

u64 Viewpoint::bits_of(const Value& value) const {
  const Type& type = value.plain();
  if (type.is_aggregate() || type.size == 0 || type.size > sizeof(u64)) {
    throw Error{tr("a value of type {} is not a number", "{} 类型的值不是数", value.type->name)};
  }
  u64 bits = value.bits;
  if (value.address && !read_bytes(*this, *value.address,
                                   std::as_writable_bytes(std::span(&bits, 1)).first(type.size))) {
    throw Error{tr("there is no memory at {:#x}: it is outside any array, or freed, or the host's",
                   "{:#x} 处没有内存：它在所有数组之外，或已被释放，或属于主机", *value.address)};
  }
  const unsigned width = value.bit_field != nullptr ? value.bit_field->bits : 8 * type.size;
  if (value.bit_field != nullptr) bits >>= value.bit_field->first_bit % 64;
  return type.is_signed() ? sign_extend(bits, width) : bits & low_bits(width);
}

double Viewpoint::number_of(const Value& value) const {
  const Type& type = value.plain();
  const u64 bits = bits_of(value);
  const auto narrow = static_cast<u32>(bits);
  if (type.kind == Type::Kind::Bfloat) return exec::numeric::Bfloat::widen(narrow);
  if (type.is_signed()) return static_cast<double>(static_cast<i64>(bits));
  if (type.kind != Type::Kind::Float) return static_cast<double>(bits);
  if (type.size == 2) return exec::numeric::Half::widen(narrow);
  return type.size == 4 ? std::bit_cast<float>(narrow) : std::bit_cast<double>(bits);
}

bool Viewpoint::is_unset(const Value& value) const {
  if (moment == nullptr || !value.address) return false;
  const exec::Place place = exec::locate(Space::Generic, *value.address);
  if (place.space == Space::Shared && room_at(*value.address) == 0) return false;
  return moment->is_unset(place.space, place.address, value.plain().size, thread);
}

u64 Viewpoint::room_at(u64 address) const {
  const exec::Place place = exec::locate(Space::Generic, address);
  return block.memory_at(place.space, place.address).size();
}

}  // namespace warplab::debug
