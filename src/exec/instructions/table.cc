#include "exec/instructions/table.h"

#include <map>

#include "exec/context.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

const std::multimap<std::string_view, Bind>& all_rows() {
  static const auto* const rows = [] {
    auto* table = new std::multimap<std::string_view, Bind>;
    for (const InstructionRows family : {
             // These shortcuts must come before the families that define the same forms.
             half_precision_instructions(),
             address_query_instructions(),
             approximate_instructions(),
             async_copy_instructions(),
             atomic_instructions(),
             barrier_instructions(),
             bit_manipulation_instructions(),
             call_instructions(),
             comparison_instructions(),
             control_instructions(),
             conversion_instructions(),
             extended_integer_instructions(),
             float_atomic_instructions(),
             float_instructions(),
             float_selection_instructions(),
             integer_instructions(),
             load_instructions(),
             store_instructions(),
             logic_instructions(),
             matrix_move_instructions(),
             matrix_multiply_instructions(),
             memory_barrier_instructions(),
             move_instructions(),
             packing_instructions(),
             predicate_instructions(),
             special_register_instructions(),
             surface_instructions(),
             texture_instructions(),
             video_instructions(),
             warp_instructions(),
         }) {
      for (const auto& [opcode, bind] : family) table->emplace(opcode, bind);
    }
    return table;
  }();
  return *rows;
}

const Op* run_unsupported(const Op* op, Context& context) {
  const lower::Instruction& instruction = *op->instruction;
  std::string what = tr("the PTX instruction {}", "PTX 指令 {}", instruction.mnemonic);
  if (instruction.mnemonic == "$unsupported") what = instruction.detail;
  if (instruction.mnemonic == "$special") {
    what = tr("the special register {}", "特殊寄存器 {}", instruction.detail);
  }
  return context.fail(op, FaultKind::Unsupported, std::move(what), context.threads().first());
}

}  // namespace

Op bind_instruction(const lower::Instruction& instruction, std::span<Operand> operands,
                    const lower::Instrumentation& instrumentation) {
  for (auto [row, end] = all_rows().equal_range(instruction.opcode()); row != end; ++row) {
    Binder binder(instruction, operands, instrumentation);
    if (row->second(binder) && binder.everything_taken()) return std::move(binder.op);
  }
  return {.run = run_unsupported, .instruction = &instruction};
}

std::vector<std::string_view> supported_opcodes() {
  std::vector<std::string_view> opcodes;
  for (const auto& [opcode, bind] : all_rows()) {
    const bool repeated = !opcodes.empty() && opcodes.back() == opcode;
    if (!repeated && !opcode.starts_with('$')) opcodes.push_back(opcode);
  }
  return opcodes;
}

}  // namespace warplab::exec
