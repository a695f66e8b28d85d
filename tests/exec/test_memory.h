#pragma once

#include <memory>
#include <string>

#include "lower/image.h"
#include "memory/address_space.h"

namespace warplab::exec {

// Device memory for running the executor without the runtime.
struct TestMemory {
  // It starts as zeros.
  std::byte* allocate(u64 address, std::size_t size);
  // Links a module and gives its variables their memory, from 4 GiB up.
  Result<std::shared_ptr<lower::Image>> load(const std::string& ptx);

  memory::AddressSpace space;
};

}  // namespace warplab::exec
