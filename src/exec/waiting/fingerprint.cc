#include <string_view>

#include "exec/block.h"

namespace warplab::exec {
namespace {

struct Hash {
  void add(u64 word) { value = (std::rotl(value, 23) ^ word) * 0x9e3779b97f4a7c15; }
  void add(std::span<const std::byte> bytes) {
    add(std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  }

  u64 value = 1;
};

void add_group(Hash& hash, const Block& block, const Group& group) {
  hash.add(group.pc->id);
  for (const Call& call : group.calls) hash.add(call.op->id);
  hash.add(std::as_bytes(std::span(&group.threads, 1)));
  hash.add(block.local.first(group.frame.local_top));
  // A waiting group has not reached its next basic block, which says what is live.
  Group resumed = group;
  while (resumed.pc->starts == nullptr) {
    resumed.pc = resumed.pc->targets[0] != nullptr ? resumed.pc->targets[0] : resumed.pc + 1;
  }
  for_each_live_slot(resumed, [&](u32 slot, Width width) {
    group.threads.for_each([&](unsigned thread) {
      hash.add(block.registers.read(slot, width, group.values[slot], thread));
    });
  });
}

}  // namespace

u64 fingerprint(const Cluster& cluster, const lower::SharedLayout& shared, u32 dynamic_bytes) {
  Hash hash;
  for (const auto& block : cluster.blocks) {
    for (const Group* group : block->groups.yielded()) add_group(hash, *block, *group);
    for (const Group* group : block->groups.waiting()) add_group(hash, *block, *group);
    const std::byte* memory = block->shared.data();
    hash.add({memory, lower::kReservedSharedBytes});
    for (const auto& variable : shared.variables)
      hash.add({memory + variable.address, variable.size});
    hash.add({memory + shared.dynamic.address, dynamic_bytes});
  }
  return hash.value;
}

}  // namespace warplab::exec
