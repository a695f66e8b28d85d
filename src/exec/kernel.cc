#include "exec/kernel.h"

#include <utility>

#include "exec/binding/short_branch.h"
#include "exec/context.h"
#include "exec/instructions/table.h"
#include "lower/lower.h"

namespace warplab::exec {
namespace {

constexpr std::size_t kMaxKeptWorkspaces = 256;

bool can_afford(const lower::BasicBlock& block, const Context& context) {
  const auto cost =
      static_cast<i64>(block.instructions.size() * std::popcount(context.threads().warp_mask()));
  return context.config.instructions_left->fetch_sub(cost, std::memory_order_relaxed) >= cost;
}

const Op* announce_basic_block(const Op* op, Context& context) {
  if (context.config.instructions_left != nullptr && !can_afford(*op->starts, context)) {
    return context.fail(op, FaultKind::InstructionLimit, {}, context.threads().first());
  }
  if (context.observer != nullptr) context.observer->on_basic_block(context, *op->starts);
  return op + 1;
}

Operand bind_operand(const lower::Operand& operand) {
  return {.constant = {operand.bits},
          .slot = operand.slot,
          .width = operand.width,
          .is_constant = operand.kind == lower::Operand::Kind::Immediate};
}

}  // namespace

Kernel::Kernel(std::shared_ptr<const lower::Image> image, lower::KernelInfo info,
               lower::Program program, const lower::Instrumentation& instrumentation)
    : image_(std::move(image)),
      info_(std::move(info)),
      program_(std::move(program)),
      instrumentation_(instrumentation) {
  // Ops point at operands and at each other, so neither may move.
  std::size_t operand_count = 0;
  for (const lower::Function& function : program_.functions) {
    for (const lower::BasicBlock& block : function.blocks) {
      for (const lower::Instruction& instruction : block.instructions) {
        operand_count += instruction.results.size() + instruction.sources.size();
      }
    }
  }
  operands_.reserve(operand_count);
  ops_.reserve(program_.instruction_count + program_.block_count);
  for (const lower::Function& function : program_.functions) bind_function(function);
  for (const Op& op : ops_) handlers_.push_back(op.run);
  // An observer may look at memory at any time.
  may_defer_adds_ = !instrumentation.memory_accesses && DeferredAdds::suits(ops_);
}

Kernel::~Kernel() = default;

void Kernel::bind_function(const lower::Function& function) {
  const std::size_t first_op = ops_.size();
  const std::size_t first_operand = operands_.size();
  const std::vector<u32> predecessors = function.count_predecessors();
  const Op* open = nullptr;
  for (u32 index = 0; index < function.blocks.size(); ++index) {
    const lower::BasicBlock& block = function.blocks[index];
    block_starts_.push_back(ops_.size());
    if (instrumentation_.basic_blocks) append({.run = announce_basic_block});
    for (const auto& instruction :
         std::span(block.instructions).first(block.instructions.size() - 1))
      append(bind(instruction));
    if (function.falls_through(index, predecessors)) continue;
    append(bind(block.terminator()));
    Op& last = ops_.back();
    if (const Op* branch = std::exchange(open, nullptr)) {
      close_short_branch(last, *branch);
    } else if (!instrumentation_.plain_definitions &&
               open_short_branch(last, function, index, predecessors)) {
      open = &last;
    }
  }
  link_function(function, std::span(ops_).subspan(first_op));
  // The frames of called functions overlap, so there a slot's other lanes may be in use.
  if (&function == program_.functions.data()) return;
  for (Operand& operand : std::span(operands_).subspan(first_operand))
    operand.owns_all_lanes = false;
}

Op Kernel::bind(const lower::Instruction& instruction) {
  const std::size_t first = operands_.size();
  for (const lower::Operand& result : instruction.results) {
    operands_.emplace_back(bind_operand(result)).owns_all_lanes = result.is_temporary;
  }
  for (const lower::Operand& source : instruction.sources)
    operands_.push_back(bind_operand(source));
  uses_reserved_shared_ |= instruction.is(Opcode::Special) &&
                           instruction.special.source() == ptx::Special::Source::Driver;
  return bind_instruction(instruction, std::span(operands_).subspan(first), instrumentation_);
}

void Kernel::append(Op op) {
  op.id = static_cast<u32>(ops_.size());
  ops_.push_back(std::move(op));
}

void Kernel::link_function(const lower::Function& function, std::span<Op> ops) {
  const auto start = [&](u32 block) { return &ops_[block_starts_[function.blocks[block].id]]; };
  for (u32 block = 0; block < function.blocks.size(); ++block) {
    start(block)->starts = &function.blocks[block];
  }
  for (Op& op : ops) {
    if (op.instruction == nullptr || op.instruction->targets.empty()) continue;
    std::vector<const Op*> targets;
    for (const u32 target : op.instruction->targets) targets.push_back(start(target));
    op.targets = {targets.front(), targets.back()};
    if (op.instruction->is(Opcode::Brx)) {
      op.attachment = std::make_shared<const std::vector<const Op*>>(std::move(targets));
    }
  }
  for (Op& op : ops) {
    if (op.instruction == nullptr || !op.instruction->is(Opcode::Call)) continue;
    const Op& next = (&op)[1];
    op.targets[0] = next.starts != nullptr ? &next : next.targets[0];
  }
}

std::unique_ptr<Workspace> Kernel::take_workspace(Dim3 block) {
  {
    const SpinLock::Guard guard(workspaces_lock_);
    for (auto kept = workspaces_.end(); kept != workspaces_.begin();) {
      if ((*--kept)->shape() != block) continue;
      auto workspace = std::move(*kept);
      workspaces_.erase(kept);
      return workspace;
    }
  }
  return std::make_unique<Workspace>(block, ops_.size());
}

void Kernel::keep_workspace(std::unique_ptr<Workspace> workspace) {
  // A full pool may hold only what an earlier launch's arguments needed.
  if (workspace->is_full()) return;
  const SpinLock::Guard guard(workspaces_lock_);
  if (workspaces_.size() == kMaxKeptWorkspaces) workspaces_.erase(workspaces_.begin());
  workspaces_.push_back(std::move(workspace));
}

Result<std::shared_ptr<Kernel>> prepare_kernel(std::shared_ptr<const lower::Image> image,
                                               const lower::KernelInfo& info,
                                               const lower::Instrumentation& instrumentation) {
  auto program = lower::lower_kernel(*image, info, instrumentation);
  if (!program) return std::unexpected(program.error());
  return std::make_shared<Kernel>(std::move(image), info, std::move(*program), instrumentation);
}

}  // namespace warplab::exec
