#include "lower/symbol_table.h"

#include <algorithm>

namespace warplab::lower {
namespace {

constexpr u32 kDynamicAlignment = 16;
constexpr u32 kLargestSharedMemory = 256 * 1024;

bool is_dynamic(const ptx::Variable& variable) {
  return variable.linkage == ptx::Linkage::External && variable.count == 0;
}

// Opens equal gaps around the variables. They are whole multiples of the largest alignment in use,
// so banks and alignment stay as they were.
void spread_out(SharedLayout& layout) {
  const u32 spare = (1U << kSharedAddressBits) - 2 * kLargestSharedMemory;
  auto gap = static_cast<u32>(spare / (layout.variables.size() + 2) / 1024 * 1024);
#ifdef __wasm__
  // Untouched memory is not free here, and thousands of blocks may be resident.
  gap = std::min(gap, kLargestSharedMemory / 2);
#endif
  u32 shift = 0;
  for (SharedVariable& variable : layout.variables) variable.address += shift += gap;
  layout.dynamic.address += shift + gap;
}

}  // namespace

u32 append_aligned(u32& used, u64 size, u32 alignment) {
  constexpr u64 kSaturation = u64{1} << 30;
  const u64 offset = std::min(round_up(u64{used}, alignment), kSaturation);
  used = static_cast<u32>(std::min(offset + size, kSaturation));
  return static_cast<u32>(offset);
}

SharedPlacement place_shared(const SymbolTable& symbols, std::span<const u32> functions,
                             bool spread) {
  SharedPlacement placement;
  SharedLayout& layout = placement.layout;
  std::vector<const ptx::Variable*> placed;
  layout.dynamic.alignment = kDynamicAlignment;
  for (const u32 function : functions) {
    for (const ptx::Variable* variable : symbols.functions[function].shared_variables) {
      if (!placement.addresses.emplace(variable, 0).second) continue;
      if (is_dynamic(*variable)) {
        if (layout.dynamic.name.empty()) layout.dynamic.name = variable->name;
        layout.dynamic.alignment = std::max(layout.dynamic.alignment, variable->alignment());
        continue;
      }
      const u32 offset =
          append_aligned(layout.static_bytes, variable->size(), variable->alignment());
      const u32 address = kReservedSharedBytes + offset;
      layout.variables.push_back({std::string(variable->name), address, address,
                                  layout.static_bytes - offset, variable->alignment()});
      placed.push_back(variable);
    }
  }
  // A GPU counts the padding before dynamic shared memory as static.
  if (!layout.dynamic.name.empty())
    append_aligned(layout.static_bytes, 0, layout.dynamic.alignment);
  layout.dynamic.packed_address = kReservedSharedBytes + layout.static_bytes;
  layout.dynamic.address = layout.dynamic.packed_address;
  if (spread) spread_out(layout);

  for (auto& [variable, address] : placement.addresses) address = layout.dynamic.address;
  for (std::size_t index = 0; index < placed.size(); ++index) {
    placement.addresses[placed[index]] = layout.variables[index].address;
  }
  return placement;
}

std::vector<Parameter> place_parameters(const ptx::Function& kernel) {
  std::vector<Parameter> parameters;
  u32 used = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    const u32 offset = append_aligned(used, parameter.size(), parameter.alignment());
    parameters.push_back({offset, used - offset});
  }
  return parameters;
}

}  // namespace warplab::lower
