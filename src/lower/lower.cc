#include "lower/lower.h"

#include <algorithm>

#include "lower/decode.h"
#include "lower/search.h"
#include "lower/transforms.h"
#include "support/language.h"

namespace warplab::lower {
namespace {

void apply_rewrite(Rewrite rewrite, Function& function) {
  rewrite(function);
  for (Instruction& instruction : instructions_of(function)) {
    if (instruction.is(Opcode::Probe) && instruction.added_by == nullptr)
      instruction.added_by = rewrite;
  }
}

// wgmma's descriptors have too few bits for the addresses of arrays that lie far apart.
bool uses_descriptors(const SymbolTable& symbols, std::span<const u32> functions) {
  return std::ranges::any_of(functions, [&](u32 index) {
    return std::ranges::any_of(symbols.functions[index].syntax->instructions,
                               [](const auto& instruction) {
                                 return ptx::decode_opcode(instruction.mnemonic) == Opcode::Wgmma;
                               });
  });
}

void number_instructions(Program& program) {
  for (Function& function : program.functions) {
    for (BasicBlock& block : function.blocks) {
      block.id = program.block_count++;
      for (Instruction& instruction : block.instructions)
        instruction.id = program.instruction_count++;
    }
  }
}

}  // namespace

Result<Program> lower_kernel(const Image& image, const KernelInfo& kernel,
                             const Instrumentation& instrumentation) {
  const SymbolTable& symbols = image.symbols();
  const auto entry = symbols.function_at(kernel.address);
  if (!entry) return failure(tr("no kernel is named {}", "没有名为 {} 的核函数", kernel.name));
  const std::vector<u32> functions = symbols.reachable_from(*entry);
  const bool spread = instrumentation.spread_shared && !uses_descriptors(symbols, functions);
  SharedPlacement shared = place_shared(symbols, functions, spread);
  LocationTable locations;

  // Observers that count or follow instructions need them as the compiler wrote them.
  const bool may_rearrange = !instrumentation.basic_blocks && instrumentation.rewrites.empty() &&
                             !instrumentation.plain_definitions;
  Program program;
  for (const u32 index : functions) {
    Function function = decode({symbols, functions, shared, locations}, index);
    lay_out_blocks(function);
    if (!symbols.modules[symbols.functions[index].module].debug) contract_multiply_adds(function);
    if (!instrumentation.plain_definitions) remove_copies(function);
    if (may_rearrange) {
      if (index == *entry) hoist_launch_invariants(function);
      fuse_address_arithmetic(function);
    }
    mark_unused_results(function);
    for (const Rewrite rewrite : instrumentation.rewrites) apply_rewrite(rewrite, function);
    if (instrumentation.edit) instrumentation.edit->apply(function);
    if (!instrumentation.plain_definitions) mark_unseen_nans(function);
    assign_slots(function);
    program.functions.push_back(std::move(function));
  }
  program.locations = locations.take();
  program.shared = std::move(shared.layout);
  number_instructions(program);
  if (const auto flaw = find_flaw(program)) {
    return failure(tr("warplab lowered {} wrongly; please report this: {}",
                      "warplab 对 {} 的转换有误，请报告此问题：{}", kernel.name, *flaw));
  }
  return program;
}

}  // namespace warplab::lower
