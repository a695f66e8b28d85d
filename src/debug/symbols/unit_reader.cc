#include "debug/symbols/unit_reader.h"

#include <dwarf.h>

#include <algorithm>

#include "debug/symbols/changes.h"
#include "debug/symbols/homes.h"
#include "debug/symbols/names.h"
#include "debug/symbols/type_reader.h"
#include "source/lexer.h"

namespace warplab::debug {
namespace {

// The type in `extern __shared__ __align__(16) float name[];`, if that is what the line says.
std::optional<std::string> type_of_dynamic(std::string_view line, std::string_view name) {
  if (!line.contains("__shared__") || !line.contains("extern")) return std::nullopt;
  std::string type;
  int brackets = 0;
  for (const source::Token& token : source::tokens_of(line)) {
    if (token == name && brackets == 0) return type;
    if (token == ";" || token == "{") type.clear();
    brackets += int{token == "("} - int{token == ")"};
    const bool is_part = token == "*" || token == "::" || token.kind == source::Token::Kind::Word;
    if (is_part && brackets == 0 && token != "extern" && !token.text.ends_with("__") &&
        token != "alignas") {
      type += (type.empty() ? "" : " ") + std::string(token.text);
    }
  }
  return std::nullopt;
}

// What stands between the commas of the first <...> in a text, each as its tokens.
std::vector<std::vector<source::Token>> template_list_in(std::string_view text) {
  std::vector<std::vector<source::Token>> list;
  int depth = 0;
  for (const source::Token& token : source::tokens_of(text)) {
    if (token == ">" && --depth == 0) break;
    if ((token == "<" && depth++ == 0) || (token == "," && depth == 1)) {
      list.emplace_back();
    } else if (depth > 0) {
      list.back().push_back(token);
    }
  }
  return list;
}

class UnitReader {
 public:
  UnitReader(Symbols& symbols, const ptx::Module& module, Insertions& insertions)
      : symbols_(symbols),
        module_(module),
        insertions_(insertions),
        assembler_(module),
        units_(assembler_.sections().contains(".debug_info")
                   ? read_entries(assembler_.sections()).value_or(std::vector<Entry>())
                   : std::vector<Entry>()),
        types_(symbols.types, units_),
        globals_(symbols.scopes.emplace_back()) {}

  UnitScopes run() {
    found_.globals = &globals_;
    for (const Entry& unit : units_) read_outside_functions(unit);
    return std::move(found_);
  }

 private:
  SourceLine place_of(const Entry& entry, u32 file, u32 line) const {
    const auto name = module_.files.find(types_.number_of(entry, file).value_or(0));
    if (name == module_.files.end()) return {};
    return {name->second, static_cast<u32>(types_.number_of(entry, line).value_or(0))};
  }
  SourceLine declaration_of(const Entry& entry) const {
    return place_of(entry, DW_AT_decl_file, DW_AT_decl_line);
  }
  bool is_users(const Entry& entry) const { return is_users_line(declaration_of(entry)); }

  void read_outside_functions(const Entry& parent) {
    Homes homes(module_, assembler_, nullptr, insertions_);
    for (const Entry& entry : parent.children) {
      if (entry.tag == DW_TAG_subprogram) {
        read_function(entry);
        continue;
      }
      if (is_users(entry)) read_declaration(entry, globals_, homes, nullptr);
      read_outside_functions(entry);
    }
  }

  void read_declaration(const Entry& entry, Scope& scope, Homes& homes,
                        const ptx::Variable* argument) {
    const bool is_parameter = entry.tag == DW_TAG_formal_parameter;
    const std::string name =
        &scope == &globals_ ? types_.full_name_of(entry) : types_.name_of(entry);
    if (entry.tag == DW_TAG_enumeration_type) add_enumerators(entry, scope);
    if (entry.tag == DW_TAG_member && entry.number(DW_AT_const_value)) {
      scope.constants.push_back(
          {name, &types_.type_of(entry), 0, false, {.constant = entry.number(DW_AT_const_value)}});
    } else if (is_parameter || entry.tag == DW_TAG_variable ||
               entry.tag == DW_TAG_template_value_parameter) {
      if (name.empty() || (entry.number(DW_AT_declaration) && entry.placements.empty())) return;
      if (name.starts_with("__warplab_")) return;
      const Type& type = types_.type_of(entry);
      scope.variables.push_back({name, &type, declaration_of(entry).line, is_parameter,
                                 homes.find(entry, type, argument)});
    } else if (entry.tag == DW_TAG_template_type_parameter) {
      scope.type_names[name] = &types_.type_of(entry);
    } else if (entry.tag == DW_TAG_typedef || entry.tag == DW_TAG_structure_type ||
               entry.tag == DW_TAG_class_type || entry.tag == DW_TAG_enumeration_type) {
      scope.type_names[unqualified(plain_name(name))] = &types_.type_at(entry);
    }
  }

  // Each has two names, with its enum's and without.
  void add_enumerators(const Entry& entry, Scope& scope) {
    const Type& type = types_.type_at(entry);
    const std::string full = &scope == &globals_ ? types_.full_name_of(entry) : type.name;
    const std::string outer = full.substr(0, full.size() - unqualified(full).size());
    for (const auto& [name, number] : type.enumerators) {
      const Home home{.constant = static_cast<u64>(number)};
      for (const std::string& owner : {full + "::", outer})
        scope.constants.push_back({owner + name, &type, 0, false, home});
    }
  }

  void read_function(const Entry& entry) {
    const ptx::Function* function =
        assembler_.label_at(entry.number(DW_AT_low_pc).value_or(0)).function;
    if (function == nullptr) {
      // A lambda's body may be described inside a function that has no code of its own.
      for (const Entry& child : entry.children) {
        if (child.tag != DW_TAG_variable) read_outside_functions(child);
      }
      return;
    }
    Scope& scope = symbols_.scopes.emplace_back(Scope{.globals = &globals_});
    scope.body = &scope;
    scope.function = plain_name(function->name);
    scope.declared = declaration_of(entry);
    found_.of_instructions[function].assign(function->instructions.size(), &scope);
    symbols_.has_variables = true;
    Homes homes(module_, assembler_, function, insertions_);
    read_scope(entry, scope, *function, homes, is_users(entry));
    symbols_.copies_variables |= homes.has_any();
    if (!is_users(entry)) return;
    add_template_arguments(scope);
    add_dynamic_shared(scope, *function);
  }

  // nvcc describes none, but the function's name has them, and the heading above it their names.
  void add_template_arguments(Scope& body) {
    const std::vector<std::string>& code = symbols_.code_of(body.declared.file);
    if (!body.function.ends_with('>') || body.function.contains(">::")) return;
    std::string heading;
    for (u32 line = body.declared.line; line - 1 < code.size(); --line) {
      heading.insert(0, code[line - 1] + ' ');
      if (heading.contains("template")) break;
    }
    heading.erase(0, heading.find("template"));
    const auto parameters = template_list_in(heading);
    const auto arguments = template_list_in(body.function);
    if (parameters.size() != arguments.size()) return;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const auto end = std::ranges::find(parameters[index], "=", &source::Token::text);
      if (end - parameters[index].begin() < 2 || arguments[index].empty()) return;
      const std::string name(end[-1].text);
      const std::string value(arguments[index].front().text.data(),
                              std::to_address(arguments[index].back().text.end()));
      const bool is_truth = value == "true" || value == "false";
      if (!is_truth && value.find_first_not_of("-0123456789ul") != std::string::npos) {
        if (const Type* type = symbols_.types.find(value); type && !value.contains('<'))
          body.type_names.emplace(name, type);
      } else if (std::ranges::count(body.variables, name, &Variable::name) == 0) {
        const Type& type = is_truth
                               ? symbols_.types.boolean()
                               : symbols_.types.integer(!value.contains('u'), value.contains('l'));
        const u64 bits = value == "true" ? 1 : std::strtoull(value.c_str(), nullptr, 10);
        body.variables.push_back({name, &type, 0, false, {.constant = bits}});
      }
    }
  }

  void read_scope(const Entry& parent, Scope& scope, const ptx::Function& function, Homes& homes,
                  bool in_users_code) {
    const bool matches_arguments =
        parent.tag == DW_TAG_subprogram &&
        std::cmp_equal(std::ranges::count(parent.children, DW_TAG_formal_parameter, &Entry::tag),
                       function.parameters.size());
    auto argument = function.parameters.begin();
    for (const Entry& entry : parent.children) {
      if (entry.tag == DW_TAG_lexical_block || entry.tag == DW_TAG_inlined_subroutine) {
        read_inner_scope(entry, scope, function, homes, in_users_code);
      } else if (entry.tag == DW_TAG_subprogram) {
        read_function(entry);
      } else {
        const bool is_argument = matches_arguments && entry.tag == DW_TAG_formal_parameter;
        if (in_users_code)
          read_declaration(entry, scope, homes, is_argument ? &*argument++ : nullptr);
        read_outside_functions(entry);
      }
    }
    find_lost_values(scope);
  }

  // nvcc removes dead code even under -G, and goes on giving the old value.
  void find_lost_values(Scope& scope) {
    for (Variable& variable : scope.variables) {
      if (!variable.home.last_change || variable.home.beyond_pointer) continue;
      const std::vector<u32> lines =
          lines_that_change(variable.name, symbols_.code_of(scope.body->declared.file),
                            variable.line, variable.is_parameter);
      const auto lost =
          std::ranges::upper_bound(lines, std::max(*variable.home.last_change, variable.line));
      if (lost != lines.end()) variable.lost_at = *lost;
    }
  }

  void read_inner_scope(const Entry& entry, const Scope& outer, const ptx::Function& function,
                        Homes& homes, bool in_users_code) {
    Scope& scope = symbols_.scopes.emplace_back(Scope{&outer, outer.body, &globals_});
    if (entry.tag == DW_TAG_inlined_subroutine) {
      scope.body = &scope;
      scope.function = types_.name_of(entry);
      for (const Entry* origin : types_.with_origins(entry)) {
        if (!origin->symbol.empty()) scope.function = plain_name(origin->symbol);
      }
      scope.declared = declaration_of(entry);
      scope.called_from = place_of(entry, DW_AT_call_file, DW_AT_call_line);
      in_users_code = is_users(entry);
    }
    const auto begin = assembler_.label_at(entry.number(DW_AT_low_pc).value_or(0));
    const auto end = assembler_.label_at(entry.number(DW_AT_high_pc).value_or(0));
    if (begin.function == &function && end.function == &function) {
      std::vector<const Scope*>& scopes = found_.of_instructions[&function];
      for (u32 at = begin.label->position; at < end.label->position; ++at) scopes[at] = &scope;
    }
    read_scope(entry, scope, function, homes, in_users_code);
  }

  // clang does not describe `extern __shared__` arrays, so their types come from the source.
  void add_dynamic_shared(Scope& body, const ptx::Function& function) {
    for (const ptx::Variable& array : module_.variables) {
      const auto uses_it = [&](const ptx::Instruction& instruction) {
        return std::ranges::count(instruction.operands, array.name, &ptx::Operand::name) != 0;
      };
      if (array.space != ptx::Space::Shared || array.count != 0 ||
          std::ranges::none_of(function.instructions, uses_it)) {
        continue;
      }
      std::string name = plain_name(array.name);
      name.erase(0, name.rfind(':') + 1);
      const std::vector<std::string>& code = symbols_.code_of(body.declared.file);
      for (std::size_t step = 0; step < code.size(); ++step) {
        const auto spelling =
            type_of_dynamic(code[(body.declared.line - 1 + step) % code.size()], name);
        if (!spelling) continue;
        const Type* element = body.type_names.contains(*spelling) ? body.type_names[*spelling]
                                                                  : symbols_.types.find(*spelling);
        if (element == nullptr) break;
        body.variables.push_back({name,
                                  &symbols_.types.array_of(*element, 0),
                                  0,
                                  false,
                                  {.symbol = std::string(array.name), .is_dynamic_shared = true}});
        break;
      }
    }
  }

  Symbols& symbols_;
  const ptx::Module& module_;
  Insertions& insertions_;
  Assembler assembler_;
  std::vector<Entry> units_;
  TypeReader types_;
  Scope& globals_;
  UnitScopes found_;
};

}  // namespace

UnitScopes read_unit(Symbols& symbols, const ptx::Module& module, Insertions& insertions) {
  return UnitReader(symbols, module, insertions).run();
}

}  // namespace warplab::debug
