#include "debug/symbols/type_reader.h"

#include <dwarf.h>

#include "debug/symbols/names.h"

namespace warplab::debug {
namespace {

Type::Kind kind_of_encoding(u64 encoding) {
  using enum Type::Kind;
  if (encoding == DW_ATE_boolean) return Bool;
  if (encoding == DW_ATE_float) return Float;
  return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? Signed : Unsigned;
}

}  // namespace

TypeReader::TypeReader(Types& types, std::span<const Entry> units) : types_(types) {
  for (const Entry& unit : units) index(unit);
}

void TypeReader::index(const Entry& entry) {
  entries_[entry.offset] = &entry;
  const bool is_owner = entry.tag == DW_TAG_namespace || entry.tag == DW_TAG_structure_type ||
                        entry.tag == DW_TAG_class_type;
  for (const Entry& child : entry.children) {
    if (is_owner) owners_[child.offset] = &entry;
    index(child);
  }
}

const Entry* TypeReader::referent(const Entry& entry, u32 attribute) const {
  const auto found = entries_.find(entry.number(attribute).value_or(0));
  return found == entries_.end() ? nullptr : found->second;
}

std::vector<const Entry*> TypeReader::with_origins(const Entry& entry) const {
  std::vector<const Entry*> chain{&entry};
  for (const u32 attribute : {DW_AT_abstract_origin, DW_AT_specification}) {
    if (const Entry* origin = referent(*chain.back(), attribute)) chain.push_back(origin);
  }
  return chain;
}

std::string TypeReader::name_of(const Entry& entry) const {
  for (const Entry* each : with_origins(entry)) {
    if (!each->name.empty()) return each->name;
  }
  return "";
}

std::string TypeReader::full_name_of(const Entry& entry) const {
  const std::string name = name_of(entry);
  // nvcc describes no namespaces, but mangles the names in them.
  if (name.starts_with("_Z")) return plain_name(name);
  const auto owner = owners_.find(with_origins(entry).back()->offset);
  const std::string outer = owner == owners_.end() ? "" : full_name_of(*owner->second);
  return outer.empty() || name.empty() ? outer + name : outer + "::" + name;
}

std::optional<u64> TypeReader::number_of(const Entry& entry, u32 attribute) const {
  for (const Entry* each : with_origins(entry)) {
    if (const auto number = each->number(attribute)) return number;
  }
  return std::nullopt;
}

const Type& TypeReader::type_of(const Entry& entry) {
  for (const Entry* each : with_origins(entry)) {
    if (const Entry* type = referent(*each, DW_AT_type)) return type_at(*type);
  }
  return *types_.find("void");
}

const Type& TypeReader::type_at(const Entry& entry) {
  if (const auto known = made_.find(entry.offset); known != made_.end()) return *known->second;
  const Type& type = make(entry);
  if (!entry.name.empty()) types_.name(type);
  return *(made_[entry.offset] = &type);
}

const Type& TypeReader::make(const Entry& entry) {
  using enum Type::Kind;
  const u64 size = entry.number(DW_AT_byte_size).value_or(0);
  const auto derived = [&](Type::Kind kind, const char* prefix, const char* suffix) -> const Type& {
    const Type& inner = type_of(entry);
    return types_.add({kind, prefix + inner.name + suffix, 8, &inner});
  };
  switch (entry.tag) {
    case DW_TAG_base_type:
      return types_.add(
          {kind_of_encoding(entry.number(DW_AT_encoding).value_or(0)), entry.name, size});
    case DW_TAG_pointer_type:
      return types_.pointer_to(type_of(entry));
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      return derived(Reference, "", " &");
    case DW_TAG_const_type:
      return type_of(entry).kind == Pointer ? derived(Alias, "", "const")
                                            : derived(Alias, "const ", "");
    case DW_TAG_volatile_type:
      return derived(Alias, "volatile ", "");
    case DW_TAG_restrict_type:
      return type_of(entry);
    case DW_TAG_typedef:
      return types_.add({Alias, entry.name, 0, &type_of(entry)});
    case DW_TAG_array_type:
      return make_array(entry);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      return make_struct(entry);
    case DW_TAG_enumeration_type:
      return make_enum(entry);
    default:
      return *types_.find("void");
  }
}

const Type& TypeReader::make_array(const Entry& entry) {
  const Type* type = &type_of(entry);
  for (auto range = entry.children.rbegin(); range != entry.children.rend(); ++range) {
    const u64 last = range->number(DW_AT_upper_bound).value_or(~u64{0});
    type = &types_.array_of(*type, range->number(DW_AT_count).value_or(last + 1));
  }
  return *type;
}

const Type& TypeReader::make_enum(const Entry& entry) {
  Type& type = types_.add({Type::Kind::Signed,
                           entry.name.empty() ? "enum" : unqualified(plain_name(entry.name)),
                           entry.number(DW_AT_byte_size).value_or(sizeof(int))});
  for (const Entry& value : entry.children) {
    const u64 bits = value.number(DW_AT_const_value).value_or(0);
    type.enumerators.emplace_back(unqualified(plain_name(value.name)), bits);
    // nvcc does not say what type lies under it.
    if (sign_extend(bits, 8 * type.size) != static_cast<i64>(bits))
      type.kind = Type::Kind::Unsigned;
  }
  return type;
}

const Type& TypeReader::make_struct(const Entry& entry) {
  if (entry.name == "__half" || entry.name == "__nv_bfloat16") return *types_.find(entry.name);
  Type& type = types_.add({Type::Kind::Struct, entry.name.empty() ? "struct" : entry.name,
                           entry.number(DW_AT_byte_size).value_or(0)});
  // A member may point back to it.
  made_[entry.offset] = &type;
  for (const Entry& child : entry.children) {
    if ((child.tag != DW_TAG_member && child.tag != DW_TAG_inheritance) ||
        child.number(DW_AT_declaration)) {
      continue;
    }
    // nvcc describes a base class as a member.
    const bool is_base = child.tag == DW_TAG_inheritance || child.name.starts_with("__b_");
    Member member{is_base ? "" : child.name, &type_of(child)};
    if (!child.placements.empty() && !child.placements[0].operations.empty())
      member.offset = child.placements[0].operations[0].first;
    if ((member.bits = child.number(DW_AT_bit_size).value_or(0)) != 0) {
      const u64 unit = child.number(DW_AT_byte_size).value_or(member.type->plain().size);
      member.first_bit = 8 * unit - member.bits - child.number(DW_AT_bit_offset).value_or(0);
    }
    type.members.push_back(std::move(member));
  }
  return type;
}

}  // namespace warplab::debug
