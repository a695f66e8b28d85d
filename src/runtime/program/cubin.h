#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "support/bits.h"

namespace warplab::runtime {

// What ptxas decided for a kernel, which the PTX does not say.
struct MachineResources {
  u32 registers = 0;
  u32 local_bytes = 0;
};

// By symbol. A cubin that cannot be read gives none.
std::unordered_map<std::string, MachineResources> read_cubin(std::string cubin);
// The PTX of each unit that was assembled with line information. It lacks its own.
std::vector<std::string> ptx_in_cubin(std::string cubin);

}  // namespace warplab::runtime
