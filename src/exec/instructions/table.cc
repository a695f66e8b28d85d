#include "exec/instructions/table.h"

#include <algorithm>
#include <map>

#include "exec/context.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

constexpr const InstructionRows* kFamilies[] = {
#define FAMILY(rows) &rows,
#include "exec/instructions/families.def"
#undef FAMILY
};

const std::multimap<Opcode, Bind>& all_rows() {
  static const auto* const rows = [] {
    auto* table = new std::multimap<Opcode, Bind>;
    for (const InstructionRows* family : kFamilies) {
      for (const auto& [opcode, bind] : *family) table->emplace(opcode, bind);
    }
    return table;
  }();
  return *rows;
}

const Op* run_unsupported(const Op* op, Context& context) {
  const lower::Instruction& instruction = *op->instruction;
  std::string what = instruction.is(Opcode::Unsupported)
                         ? instruction.detail
                         : tr("the PTX instruction {}", "PTX 指令 {}", instruction.form.spelling());
  return context.fail(op, FaultKind::Unsupported, std::move(what), context.threads().first());
}

}  // namespace

Op bind_instruction(const lower::Instruction& instruction, std::span<Operand> operands,
                    const lower::Instrumentation& instrumentation) {
  for (auto [row, end] = all_rows().equal_range(instruction.opcode()); row != end; ++row) {
    Binder binder(instruction, operands, instrumentation);
    if (row->second(binder) && binder.everything_taken()) return std::move(binder.op);
  }
  return {.run = run_unsupported, .supported = false, .instruction = &instruction};
}

std::vector<std::string_view> supported_opcodes() {
  std::vector<std::string_view> opcodes;
  for (const ptx::OpcodeFacts& facts : ptx::kOpcodes) {
    const bool is_bound = all_rows().contains(static_cast<Opcode>(&facts - ptx::kOpcodes));
    if (is_bound && !facts.spelling.starts_with('$')) opcodes.push_back(facts.spelling);
  }
  std::ranges::sort(opcodes);
  return opcodes;
}

}  // namespace warplab::exec
