#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/bits.h"
#include "support/error.h"

// DWARF as plain data. This is all that the debugger asks of a library.
namespace warplab::debug {

// By name: `.debug_info`.
using Sections = std::map<std::string, std::string>;

// Where a variable is from one address up to another.
struct Placement {
  struct Operation {
    u8 code = 0;
    u64 first = 0;
    u64 second = 0;
  };

  u64 begin = 0;
  u64 end = 0;
  std::vector<Operation> operations;
};

struct Entry {
  u32 tag = 0;
  // What other entries refer to it by.
  u64 offset = 0;
  std::string name;
  std::string symbol;
  // The attributes that are constants, flags, addresses or references.
  std::map<u32, u64> numbers;
  std::vector<Placement> placements;
  std::vector<Entry> children;

  std::optional<u64> number(u32 attribute) const {
    const auto found = numbers.find(attribute);
    return found == numbers.end() ? std::nullopt : std::optional(found->second);
  }
};

// One for each compilation unit.
Result<std::vector<Entry>> read_entries(const Sections& sections);

}  // namespace warplab::debug
