#include "debug/symbols/symbols.h"

#include "debug/symbols/names.h"
#include "debug/symbols/unit_reader.h"
#include "ptx/parser.h"
#include "source/lexer.h"
#include "support/source_line.h"

namespace warplab::debug {

u64 mark_of(const lower::Instruction& instruction) {
  const bool is_mark = instruction.is(ptx::Opcode::Pmevent) && !instruction.sources.empty() &&
                       instruction.sources[0].bits >= kPointMarks;
  return is_mark ? instruction.sources[0].bits : 0;
}

std::string Symbols::mark(std::string ptx) {
  Result<ptx::Module> module = ptx::parse(ptx);
  // The runtime will say what is wrong with it.
  if (!module) return ptx;
  for (auto& [number, name] : module->files) name = name.substr(0, name.find(kInlinedAt));
  Insertions insertions(*module);
  const UnitScopes found = read_unit(*this, *module, insertions);
  for (const ptx::Function& function : module->functions) {
    if (function.defined) add_marks(*this, *module, function, found, insertions);
  }
  return insertions.applied();
}

const std::vector<std::string>& Symbols::code_of(const std::string& file) {
  const auto [entry, is_new] = code_.try_emplace(file);
  if (is_new) entry->second = source::code_only(read_lines_(file));
  return entry->second;
}

const Definition* Symbols::definition_of(const std::string& name, const std::string& file,
                                         std::string_view function) {
  const auto [entry, is_new] = definitions_.try_emplace(file);
  if (is_new) entry->second = definitions_in(file, read_lines_);
  std::vector<const Definition*> all;
  for (const Definition& each : entry->second) all.push_back(&each);
  const std::vector<const Definition*> found = nearest_among(all, name, function, 0);
  return found.size() == 1 && found[0]->value ? found[0] : nullptr;
}

}  // namespace warplab::debug
