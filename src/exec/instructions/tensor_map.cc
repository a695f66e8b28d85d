// tensormap: a kernel's own changes to a tensor map.
#include "exec/memory/tensor_map.h"

#include "exec/instructions/memory_operand.h"
#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

void replace(TensorMap& map, Mod field, u64 axis, u64 value) {
  const auto byte = static_cast<u8>(value);
  if (field == Mod::GlobalAddress) map.address = value;
  if (field == Mod::Rank) map.last_axis = byte;
  if (field == Mod::BoxDim) map.box[axis] = static_cast<u16>(value);
  if (field == Mod::GlobalDim) map.last[axis] = static_cast<u32>(value - 1);
  if (field == Mod::GlobalStride && axis < map.pitches.size()) map.pitches[axis] = value;
  if (field == Mod::ElementStride) map.steps[axis] = byte;
  if (field == Mod::Elemtype) map.element = static_cast<TensorMap::Element>(byte);
  if (field == Mod::InterleaveLayout) map.interleave = byte;
  if (field == Mod::SwizzleMode) map.swizzle = byte;
  if (field == Mod::FillMode) map.fills_with_nan = byte;
}

// The sources are the map, the axis if the field has one, and the value. Mode::flags is the field.
const Op* run_replace(const Op* op, Context& context) {
  MemoryOperand operand(op, context, 0, op->space, AccessKind::Write);
  operand.report(TensorMap::kBytes, context.threads());
  return context.in_each_thread(op, [&](unsigned thread) {
    std::byte* bytes =
        operand.bytes(operand.address(thread), thread, TensorMap::kBytes, TensorMap::kAlignment);
    if (bytes == nullptr) return false;
    TensorMap map;
    std::memcpy(&map, bytes, sizeof map);
    replace(map, static_cast<Mod>(op->mode.flags),
            op->sources.size() == 3 ? op->sources[1].constant.base : 0,
            context.read(op->sources.back(), thread));
    std::memcpy(bytes, &map, sizeof map);
    return true;
  });
}

// A warp copies one map from shared to global memory.
const Op* run_publish(const Op* op, Context& context) {
  MemoryOperand to(op, context, 0, op->space, AccessKind::Write);
  MemoryOperand from(op, context, 1, op->space == Space::Generic ? Space::Generic : Space::Shared,
                     AccessKind::Read);
  for (const unsigned warp : context.threads().warps()) {
    const unsigned thread = warp * kWarpSize + *SetBits(context.threads().lanes(warp));
    const auto reach = [&](MemoryOperand& map) {
      return map.reach(map.address(thread), thread, TensorMap::kBytes, TensorMap::kAlignment);
    };
    const std::byte* source = reach(from);
    std::byte* target = source != nullptr ? reach(to) : nullptr;
    if (target == nullptr) return nullptr;
    std::memcpy(target, source, TensorMap::kBytes);
  }
  return op + 1;
}

bool bind_replace(Binder& binder) {
  binder.op.space = binder.take_space();
  binder.take_type();
  const Mod field = binder.take_next().value_or(Mod::Other);
  binder.op.mode.flags = static_cast<u32>(field);
  const auto sources = binder.sources();
  const bool has_axis = field >= Mod::BoxDim && field <= Mod::ElementStride;
  return field >= Mod::GlobalAddress && field <= Mod::FillMode && binder.has_address(0) &&
         sources.size() == (has_axis ? 3U : 2U) &&
         (!has_axis ||
          (sources[1].is_constant && sources[1].constant.base < TensorMap::kMaxRank)) &&
         binder.use(run_replace);
}

bool bind_publish(Binder& binder) {
  binder.op.space = binder.take_space();
  binder.take_ordering();
  binder.ignore({Mod::SharedCta, Mod::MapProxy, Mod::Sync, Mod::Aligned});
  return binder.has_address(0) && binder.has_address(1) && binder.use(run_publish);
}

}  // namespace

constinit const InstructionRows kTensorMapInstructions{
    {Opcode::Tensormap, taking<bind_publish, Mod::CpFenceproxy>},
    {Opcode::Tensormap, taking<bind_replace, Mod::Replace, Mod::Tile, Mod::B1024>},
};

}  // namespace warplab::exec
