#pragma once

#include <span>
#include <unordered_map>

#include "debug/symbols/entries.h"
#include "debug/symbols/types.h"

namespace warplab::debug {

// Follows references between a unit's entries, and makes types of them.
class TypeReader {
 public:
  TypeReader(Types& types, std::span<const Entry> units);

  // The entry, and then those that it completes: an inlined variable's origin, a declaration.
  std::vector<const Entry*> with_origins(const Entry& entry) const;
  std::string name_of(const Entry& entry) const;
  // With its namespaces and classes.
  std::string full_name_of(const Entry& entry) const;
  std::optional<u64> number_of(const Entry& entry, u32 attribute) const;

  const Type& type_at(const Entry& entry);
  // What its DW_AT_type names.
  const Type& type_of(const Entry& entry);

 private:
  void index(const Entry& entry);
  const Entry* referent(const Entry& entry, u32 attribute) const;
  const Type& make(const Entry& entry);
  const Type& make_array(const Entry& entry);
  const Type& make_enum(const Entry& entry);
  const Type& make_struct(const Entry& entry);

  Types& types_;
  std::unordered_map<u64, const Entry*> entries_;
  // The namespace or class that an entry is in.
  std::unordered_map<u64, const Entry*> owners_;
  std::unordered_map<u64, const Type*> made_;
};

}  // namespace warplab::debug
