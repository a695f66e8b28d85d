#include "debug/symbols/symbols.h"

#include <fmt/core.h>

#include "debug/symbols/unit_reader.h"
#include "ptx/parser.h"
#include "source/lexer.h"
#include "support/source_line.h"

namespace warplab::debug {
namespace {

// What a line defines `name` as, by `#define name ...` or an unindented `const int name = ...;`.
std::optional<std::string> defined_by(const std::string& line, const std::string& name) {
  const std::vector<source::Token> tokens = source::tokens_of(line);
  const auto at = std::ranges::find(tokens, name, &source::Token::text);
  if (at == tokens.end() || at + 1 == tokens.end()) return std::nullopt;
  const char* after = at->text.data() + name.size();
  if (tokens[0] == "#") {
    const bool defines = at == tokens.begin() + 2 && tokens[1] == "define" && *after != '(';
    return defines ? std::optional(after) : std::nullopt;
  }
  const auto type = tokens.begin() + (tokens[0] == "static" ? 2 : 1);
  const auto first_name = std::ranges::find(tokens, "=", &source::Token::text) - 1;
  if (tokens[0].text.data() != line.data() || first_name <= type || tokens.back() != ";" ||
      (type[-1] != "const" && type[-1] != "constexpr")) {
    return std::nullopt;
  }
  auto declared = first_name;
  int depth = 0;
  for (auto token = first_name; token != tokens.end(); ++token) {
    depth += int{*token == "(" || *token == "{"} - int{*token == ")" || *token == "}"};
    if (depth != 0 || (*token != "," && *token != ";")) continue;
    if (token - declared > 2 && declared->text == name && declared[1] == "=") {
      const std::string value(declared[2].text.data(), token->text.data());
      if (*type == "auto") return value;
      return fmt::format("({})({})", std::string(type->text.data(), first_name->text.data()),
                         value);
    }
    declared = token + 1;
  }
  return std::nullopt;
}

}  // namespace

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

const source::Expression* Symbols::definition_of(const std::string& name, const std::string& file) {
  const auto [entry, is_new] = definitions_.try_emplace({name, file});
  if (is_new) {
    int conditions = 0;
    int seen = 0;
    for (const std::string& line : code_of(file)) {
      if (const auto tokens = source::tokens_of(line); tokens.size() > 1 && tokens[0] == "#")
        conditions += int{tokens[1].text.starts_with("if")} - int{tokens[1] == "endif"};
      const auto text = defined_by(line, name);
      if (!text) continue;
      // Under #if, or defined twice, it may not be what the compiler saw.
      const auto parsed = source::parse_expression(*text);
      entry->second.reset();
      if (++seen == 1 && conditions == 0 && parsed) entry->second = *parsed;
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

}  // namespace warplab::debug
