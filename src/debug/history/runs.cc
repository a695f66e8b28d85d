#include "debug/history/runs.h"

namespace warplab::debug {

KernelMap::KernelMap(const exec::Kernel& kernel, std::shared_ptr<const lower::Image> linked,
                     const Symbols& symbols)
    : image(std::move(linked)), info(kernel.info()), shared(kernel.program().shared) {
  for (const lower::Function& function : kernel.program().functions)
    locals[function.name] = function.locals;
  for (const exec::Op& op : kernel.ops()) {
    if (op.instruction == nullptr || !op.instruction->is(ptx::Opcode::Call)) continue;
    for (const lower::Instruction& next : op.targets[0]->starts->instructions) {
      const u64 index = next.sources.empty() ? 0 : next.sources[0].bits;
      if (!next.is(ptx::Opcode::Probe) || index - kPointMarks >= symbols.points.size()) continue;
      returns[op.instruction->id] = &symbols.points[index - kPointMarks];
      break;
    }
  }
}

std::optional<u64> KernelMap::address_of(const Home& home, const std::string& function,
                                         u32 frame) const {
  if (home.is_dynamic_shared) return exec::kSharedWindow + shared.dynamic.address;
  for (const lower::LocalVariable& local : locals.at(function)) {
    if (local.name == home.symbol) return exec::kLocalWindow + frame + local.offset;
  }
  if (home.symbol.starts_with(info.name + "_param_")) {
    const std::size_t number = std::stoul(home.symbol.substr(home.symbol.rfind('_') + 1));
    return lower::kParameterWindow + info.parameters.at(number).offset;
  }
  for (const lower::SharedVariable& variable : shared.variables) {
    if (variable.name == home.symbol) return exec::kSharedWindow + variable.address;
  }
  const lower::GlobalVariable* global = image->find_variable(home.symbol, info.module);
  return global != nullptr ? std::optional(global->address) : std::nullopt;
}

std::span<std::byte> BlockRun::memory_at(Space space, u64 address) const {
  if (space == Space::Global) {
    const auto mapping = launch->memory->find(address);
    if (!mapping) return {};
    return {mapping->at(address), mapping->size - (address - mapping->address)};
  }
  if (space != Space::Shared) return {};
  const auto within = [&](const lower::SharedVariable& variable, u32 size) -> std::span<std::byte> {
    const u64 offset = address - variable.address;
    if (offset >= size) return {};
    return {is_live() ? live_->shared.data() + address
                      : kept_ + variable.packed_address - lower::kReservedSharedBytes + offset,
            size - offset};
  };
  const lower::SharedLayout& layout = launch->kernel->shared;
  for (const lower::SharedVariable& variable : layout.variables) {
    if (const auto found = within(variable, variable.size); !found.empty()) return found;
  }
  return within(layout.dynamic, launch->config.dynamic_shared_bytes);
}

std::span<std::byte> BlockRun::local_rows(u64 address, u64 end) const {
  std::byte* first = is_live() ? live_->local.at(0, 0) : kept_ + shared_bytes();
  return {first + address / 4 * row_bytes(), first + divide_up(end, 4) * row_bytes()};
}

std::byte* BlockRun::local_byte(u64 address, unsigned thread) const {
  if (address >= local_top) return nullptr;
  return &local_rows(address, address + 1)[std::size_t{thread} * 4 + address % 4];
}

std::size_t BlockRun::shared_bytes() const {
  return round_up(launch->kernel->shared.static_bytes + launch->config.dynamic_shared_bytes, 8);
}

std::size_t BlockRun::bytes_to_keep() const {
  return shared_bytes() + local_rows(0, local_top).size();
}

void BlockRun::end(std::byte* room) {
  const lower::SharedLayout& layout = launch->kernel->shared;
  const auto keep = [&](const lower::SharedVariable& variable) {
    std::ranges::copy(memory_at(Space::Shared, variable.address),
                      room + variable.packed_address - lower::kReservedSharedBytes);
  };
  std::ranges::for_each(layout.variables, keep);
  keep(layout.dynamic);
  std::ranges::copy(local_rows(0, local_top), room + shared_bytes());
  live_ = nullptr;
  kept_ = room;
}

}  // namespace warplab::debug
