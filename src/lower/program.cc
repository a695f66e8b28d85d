#include "lower/program.h"

#include <algorithm>

#include "lower/names.h"

namespace warplab::lower {

std::vector<std::string_view> Instruction::modifiers() const {
  std::vector<std::string_view> parts;
  std::string_view rest = std::string_view(mnemonic).substr(opcode().size());
  while (!rest.empty()) {
    rest.remove_prefix(1);
    parts.push_back(rest.substr(0, rest.find('.')));
    rest.remove_prefix(parts.back().size());
  }
  return parts;
}

bool Instruction::has(std::string_view modifier) const {
  const auto all = modifiers();
  return std::ranges::find(all, modifier) != all.end();
}

std::optional<ptx::Type> Instruction::type() const {
  std::optional<ptx::Type> last;
  for (const std::string_view modifier : modifiers()) {
    if (const auto parsed = ptx::parse_type(modifier)) last = parsed;
  }
  return last;
}

ptx::Space Instruction::space() const {
  for (const std::string_view modifier : modifiers()) {
    if (const auto parsed = ptx::parse_space(modifier)) return *parsed;
  }
  return ptx::Space::Generic;
}

u32 Instruction::bytes_moved() const {
  const u32 elements = has("v8") ? 8 : has("v4") ? 4 : has("v2") ? 2 : 1;
  return elements * ptx::byte_size(type().value_or(ptx::Type::B32));
}

bool Instruction::may_suspend() const {
  return is_one_of(opcode(), {"bar", "barrier", "call", "elect", "match", "redux", "shfl", "vote"});
}

std::vector<u32> Function::count_predecessors() const {
  std::vector<u32> counts(blocks.size());
  for (const BasicBlock& block : blocks) {
    for (const u32 target : block.terminator().targets) ++counts[target];
  }
  return counts;
}

}  // namespace warplab::lower
