// Finds the stores that fill in a record field by field, with no wait for a load between them.
#include <algorithm>
#include <cstdlib>

#include "gpu/sectors.h"
#include "profile/ptxas/machine_code.h"
#include "profile/ptxas/values.h"

namespace warplab::profile {

void find_store_rows(const BasicBlock& block, const Values& values, MachineCode& code) {
  std::vector<u32> row;
  SplitAddress previous;
  const auto end_row = [&] {
    for (const u32 id : row)
      code.instructions[id].stores_in_row = std::min<std::size_t>(row.size(), 255);
    row.clear();
  };
  for (const Instruction& instruction : block.instructions) {
    if (instruction.space() != ptx::Space::Global) continue;
    if (instruction.has(ptx::kReads) && !instruction.has(Mod::Nc)) end_row();
    if (!instruction.is(Opcode::St) || is_coherent(instruction)) continue;
    const SplitAddress address = values.split(instruction.sources[0]);
    if (address.reg != previous.reg ||
        std::abs(address.offset - previous.offset) >= gpu::kSectorBytes) {
      end_row();
    }
    row.push_back(instruction.id);
    previous = address;
  }
  end_row();
}

}  // namespace warplab::profile
