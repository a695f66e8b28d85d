#include "lower/lower.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warplab::lower {
namespace {

std::string text_of(const Operand& operand) {
  if (operand.kind == Operand::Kind::Sink) return "_";
  std::string text;
  if (operand.is_register()) {
    text = fmt::format("{}{}", "prd"[static_cast<u8>(operand.width)], operand.reg);
    if (operand.bits != 0) text += fmt::format("{:+}", static_cast<i64>(operand.bits));
  } else {
    text = fmt::format("{:#x}", operand.bits);
  }
  return operand.is_address ? "[" + text + "]" : text;
}

}  // namespace

std::string dump(const Instruction& instruction) {
  std::vector<std::string> results;
  for (const Operand& result : instruction.results) results.push_back(text_of(result));
  std::vector<std::string> rest;
  if (instruction.is(Opcode::Special)) rest.push_back(instruction.special.spelling());
  if (!instruction.detail.empty()) rest.push_back(instruction.detail);
  if (instruction.callee) rest.push_back(fmt::format("function {}", *instruction.callee));
  for (const Operand& source : instruction.sources) rest.push_back(text_of(source));
  for (const u32 target : instruction.targets) rest.push_back(fmt::format("B{}", target));
  return fmt::format("{}{}{}{}{}", fmt::join(results, ", "), results.empty() ? "" : " = ",
                     instruction.form.spelling(), rest.empty() ? "" : " ", fmt::join(rest, ", "));
}

std::string dump(const Program& program) {
  std::string text;
  for (const Function& function : program.functions) {
    text += function.name + ":\n";
    for (u32 index = 0; index < function.blocks.size(); ++index) {
      text += fmt::format("B{}:\n", index);
      for (const Instruction& instruction : function.blocks[index].instructions)
        text += "  " + dump(instruction) + "\n";
    }
  }
  return text;
}

}  // namespace warplab::lower
