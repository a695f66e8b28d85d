// Which space or block an address lies in, and how it is to be cached.
#include "exec/binding/lanewise.h"
#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

const Op* run_is_in_space(const Op* op, Context& context) {
  const bool whole_cluster = op->mode.variant != 0;
  const auto& variables = context.kernel.image().variables();
  return context.compute_each(op, [&](unsigned thread) {
    const u64 address = context.read(op->sources[0], thread);
    const Place place = locate(Space::Generic, address);
    if (place.space == Space::Shared && op->space == Space::Shared) {
      const u64 owner = place.address >> lower::kSharedAddressBits;
      return whole_cluster || owner == 0 || owner == context.block->cluster_rank + 1;
    }
    // The window of kernel parameters lies inside the global one; that of constants does not.
    if (place.space == Space::Parameter && op->space == Space::Global) return true;
    const bool is_constant =
        std::ranges::any_of(variables, [&](const lower::GlobalVariable& variable) {
          return variable.constant && address - variable.address < variable.size;
        });
    return op->space == (is_constant ? Space::Constant : place.space);
  });
}

bool bind_is_in_space(Binder& binder) {
  binder.op.mode.variant = binder.instruction.has(Mod::SharedCluster) ? 1 : 0;
  binder.op.space = binder.take_space();
  return binder.results().size() == 1 && binder.sources().size() == 1 &&
         binder.expect(binder.results()[0], Width::Predicate) && binder.use(run_is_in_space);
}

constexpr u64 kOwnerBits = low_bits(32) & ~low_bits(lower::kSharedAddressBits);

template <class T>
T map_to_block(T address, u32 rank) {
  return (address & ~static_cast<T>(kOwnerBits)) | (rank + 1) << lower::kSharedAddressBits;
}

bool bind_map_address(Binder& binder) {
  binder.take_space();
  if (binder.take(Mod::U32)) return bind_plain<map_to_block<u32>>(binder);
  return binder.take(Mod::U64) && bind_plain<map_to_block<u64>>(binder);
}

const Op* run_owner_rank(const Op* op, Context& context) {
  return context.compute_each(op, [&](unsigned thread) {
    const u64 owner =
        (context.read(op->sources[0], thread) & kOwnerBits) >> lower::kSharedAddressBits;
    return owner == 0 ? context.block->cluster_rank : owner - 1;
  });
}

bool bind_owner_rank(Binder& binder) {
  binder.take_space();
  const auto type = binder.take_type();
  return type && binder.expect({Width::Narrow}, {width_of(*type)}) && binder.use(run_owner_rank);
}

// A cache policy changes nothing here, so any value will do.
bool bind_create_policy(Binder& binder) {
  binder.ignore_the_rest();
  return binder.results().size() == 1 && binder.use([](const Op* op, Context& context) {
    context.set(op->results[0], {});
    return op + 1;
  });
}

}  // namespace

constinit const InstructionRows kAddressQueryInstructions{
    {Opcode::Createpolicy, bind_create_policy},
    {Opcode::Getctarank, bind_owner_rank},
    {Opcode::Isspacep, bind_is_in_space},
    {Opcode::Mapa, bind_map_address},
};

}  // namespace warplab::exec
