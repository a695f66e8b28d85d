#include "exec/test_memory.h"

#include <algorithm>
#include <vector>

namespace warplab::exec {

std::byte* TestMemory::allocate(u64 address, std::size_t size) {
  auto bytes = std::make_shared<std::vector<std::byte>>(size);
  space.map({.address = address, .size = size, .bytes = bytes->data(), .backing = bytes});
  return bytes->data();
}

Result<std::shared_ptr<lower::Image>> TestMemory::load(const std::string& ptx) {
  constexpr u64 kVariableSpacing = u64{1} << 32;
  auto image = lower::Image::link({ptx});
  if (!image) return image;
  const auto variables = (*image)->variables();
  for (std::size_t index = 0; index < variables.size(); ++index) {
    (*image)->place(index, (index + 1) * kVariableSpacing);
  }
  for (std::size_t index = 0; index < variables.size(); ++index) {
    const auto initial = (*image)->initial_bytes(index);
    if (!initial) return std::unexpected(initial.error());
    std::ranges::copy(*initial, allocate(variables[index].address, variables[index].size));
  }
  return image;
}

}  // namespace warplab::exec
