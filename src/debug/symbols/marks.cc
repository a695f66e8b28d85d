#include <fmt/core.h>

#include <array>
#include <set>

#include "debug/symbols/changes.h"
#include "debug/symbols/names.h"
#include "debug/symbols/unit_reader.h"
#include "ptx/form.h"
#include "source/lexer.h"
#include "support/text.h"

namespace warplab::debug {
namespace {

using ptx::Opcode;

bool is_within(const Scope* inner, const Scope* outer) {
  while (inner != nullptr && inner != outer) inner = inner->parent;
  return inner != nullptr;
}

bool is_16_bit_float(ptx::Type type) {
  using enum ptx::Type;
  return type == F16 || type == F16x2 || type == BF16 || type == BF16x2;
}

class Marker {
 public:
  Marker(Symbols& symbols, const ptx::Module& module, const ptx::Function& function,
         const UnitScopes& scopes, Insertions& insertions)
      : symbols_(symbols), module_(module), function_(function), insertions_(insertions) {
    if (const auto found = scopes.of_instructions.find(&function);
        found != scopes.of_instructions.end()) {
      scopes_ = found->second;
      return;
    }
    Scope& body = symbols.scopes.emplace_back(Scope{.globals = scopes.globals});
    body.body = &body;
    body.function = plain_name(function.name);
    if (function.locations.size() > 1) body.declared = line_of(function.locations[1]);
    scopes_.assign(function.instructions.size(), &body);
  }

  void run() {
    find_joins();
    const std::size_t first_point = symbols_.points.size();
    for (u32 at = 0; at < function_.instructions.size(); ++at) visit(at);
    for (std::size_t index = first_point; index < symbols_.points.size(); ++index) {
      Point& point = symbols_.points[index];
      point.line_has_loop = lines_with_loops_.contains({point.scope->body, point.where.line});
      if (point.line_has_loop) point.changed = names_changed_on(point.where);
    }
  }

 private:
  struct Place {
    SourceLine where;
    const Scope* scope = nullptr;

    bool operator==(const Place&) const = default;
  };

  SourceLine line_of(const ptx::Location& location) const {
    const auto file = module_.files.find(location.file);
    return file == module_.files.end() ? SourceLine{} : SourceLine{file->second, location.line};
  }

  // The user's line that an instruction is in or was inlined into, if there is one.
  std::optional<Place> place_of(u32 at) const {
    const ptx::Location* location = &function_.locations[function_.instructions[at].location];
    while (!is_users_line(line_of(*location)) && location->inlined_at != 0)
      location = &function_.locations[location->inlined_at];
    Place place{line_of(*location), scopes_[at]};
    while (place.where.line != 0 && !is_users_line(place.where))
      place = {place.scope->body->called_from, place.scope->body->parent};
    return place.where.line != 0 ? std::optional(place) : std::nullopt;
  }

  void find_joins() {
    std::map<std::string_view, u32> positions;
    for (const ptx::Label& label : function_.labels) positions[label.name] = label.position;
    for (const ptx::Label& label : function_.labels) {
      for (const std::string_view target : label.branch_targets) joins_.insert(positions[target]);
    }
    for (u32 at = 0; at < function_.instructions.size(); ++at) {
      const ptx::Instruction& branch = function_.instructions[at];
      if (ptx::decode_opcode(branch.mnemonic) != Opcode::Bra || branch.operands.empty()) continue;
      const u32 target = positions[branch.operands[0].name];
      joins_.insert(target);
      if (function_.is_kernel && !branch.guard && target < function_.instructions.size() &&
          function_.instructions[target].mnemonic == "ret") {
        exits_.insert(at);
      }
      if (target <= at) loop_starts_.insert(target);
    }
  }

  std::string_view text_of(const Place& place) {
    const std::vector<std::string>& code = symbols_.code_of(place.where.file);
    return place.where.line > code.size() ? "" : trimmed(code[place.where.line - 1], " \t\r{");
  }

  // clang gives a block's closing brace the jump out of it, which is nothing to stop at.
  bool only_closes_block(const Place& place, const ptx::Form& form) {
    return form.is(Opcode::Bra) && (text_of(place) == "}" || text_of(place) == "} else");
  }

  std::vector<std::string> names_changed_on(const SourceLine& where) {
    const std::array line{std::string(text_of({where}))};
    std::vector<std::string> names;
    for (const source::Token& token : source::tokens_of(line[0])) {
      if (!lines_that_change(token.text, line, 1).empty()) names.emplace_back(token.text);
    }
    return names;
  }

  // Where paths join, compilers give their own moves and jumps the line of the code above, which
  // the thread may not have run.
  bool only_joins(u32 at, const Place& place, const ptx::Form& form) {
    if (!joined_ || function_.instructions[at].guard) return false;
    const std::string_view text = text_of(place);
    const auto is_written = [&](const char* word) { return has_word(text, word); };
    if (form.is(Opcode::Bra) &&
        std::ranges::none_of(std::array{"break", "continue", "goto", "return"}, is_written))
      return true;
    return place == last_ && (form.is(Opcode::Mov, Opcode::Bra, Opcode::Ret) ||
                              function_.instructions[at].mnemonic.starts_with("st.param"));
  }

  void visit(u32 at) {
    const ptx::Instruction& instruction = function_.instructions[at];
    const ptx::Form form = ptx::Form::decode(instruction.mnemonic);
    joined_ |= joins_.contains(at);
    starts_loop_ |= loop_starts_.contains(at);
    // What sets up the frame has the function's first line, and no column.
    const ptx::Location& location = function_.locations[instruction.location];
    in_prologue_ &= location.column == 0 && !joined_ && !form.is(Opcode::Ret, Opcode::Call);
    const std::optional<Place> place = in_prologue_ ? std::nullopt : place_of(at);
    if (place && (joined_ || *place != last_) && !only_closes_block(*place, form) &&
        !only_joins(at, *place, form)) {
      enter_calls_around(*place->scope, instruction);
      insertions_.before(instruction, mark(*place));
    }
    // Threads that return would otherwise seem to wait for the others.
    if (exits_.contains(at) && place && text_of(*place).contains("return"))
      insertions_.before(instruction, "ret;");
    // This one also tells the callee's frames where they were called from.
    if (form.is(Opcode::Call) && last_.scope != nullptr)
      insertions_.after(instruction, mark(last_));
    if (!instruction.malformed) watch_for_nan(instruction, form, place.has_value());
  }

  // A line that only calls an inlined function may have no instruction of its own.
  void enter_calls_around(const Scope& scope, const ptx::Instruction& instruction) {
    const Scope& body = *scope.body;
    if (body.parent == nullptr || is_within(last_.scope, &body) ||
        opened_functions_.contains(&body)) {
      return;
    }
    enter_calls_around(*body.parent, instruction);
    const Place call{body.called_from, body.parent};
    if (is_users_line(call.where) && call != last_) insertions_.before(instruction, mark(call));
  }

  std::string mark(const Place& place) {
    const Scope* body = place.scope->body;
    Point point{place.where, place.scope, std::string(function_.name)};
    for (const Scope* call = body; call->parent != nullptr; call = call->parent->body)
      point.depth += is_users_line(call->called_from) ? 1 : 0;
    point.opens_line = opened_lines_.emplace(body, place.where).second;
    point.opens_function = opened_functions_.insert(body).second;
    point.starts_loop = std::exchange(starts_loop_, false);
    if (point.starts_loop) lines_with_loops_.emplace(body, place.where.line);
    joined_ = false;
    last_ = place;
    symbols_.points.push_back(std::move(point));
    return fmt::format("pmevent {};", kPointMarks + symbols_.points.size() - 1);
  }

  void watch_for_nan(const ptx::Instruction& instruction, const ptx::Form& form, bool is_users) {
    using enum Opcode;
    const auto type = form.first_type();
    if (!type || instruction.operands.size() < 2) return;
    // A library may well make a NaN and drop it, but all 16-bit arithmetic is a library's.
    if (!is_16_bit_float(*type) &&
        !(is_users && (type == ptx::Type::F32 || type == ptx::Type::F64)))
      return;
    // Another reader of a product would keep it from being fused with a sum.
    if (form.is(Mul) && !module_.debug) return;
    const ptx::Operand& result = instruction.operands[0];
    // Vectors of floats also serve to copy what is no float.
    if (result.name.empty() || instruction.guard) return;
    std::string name(ptx::facts_of(form.opcode()).spelling);
    std::string operands;
    if (form.is(Ld, Ldu)) {
      const auto& address = instruction.operands[1].items;
      if (address.empty() || address[0].name.starts_with("%SP")) return;
      if (address[0].name.starts_with("retval")) name = "call";
    } else if (form.is(Add, Sub, Mul, Fma, Mad, Div, Sqrt, Rsqrt, Lg2, Sin, Cos)) {
      for (const ptx::Operand& source : std::span(instruction.operands).subspan(1)) {
        if (source.name == result.name) {
          operands.clear();
          break;
        }
        operands += source.name.empty() ? fmt::format(", {:#x}", ptx::literal_bits(source, *type))
                                        : fmt::format(", {}", source.name);
      }
    } else {
      return;
    }
    insertions_.after(instruction,
                      fmt::format("pmevent {}, {}{};", kOperationMarks + symbols_.operations.size(),
                                  result.name, operands));
    symbols_.operations.push_back({*type, std::move(name)});
  }

  Symbols& symbols_;
  const ptx::Module& module_;
  const ptx::Function& function_;
  Insertions& insertions_;
  std::vector<const Scope*> scopes_;
  std::set<u32> joins_;
  std::set<u32> loop_starts_;
  std::set<u32> exits_;
  std::set<std::pair<const Scope*, SourceLine>> opened_lines_;
  std::set<const Scope*> opened_functions_;
  std::set<std::pair<const Scope*, u32>> lines_with_loops_;
  Place last_;
  bool in_prologue_ = true;
  // Since the last mark, a branch has come in, and one that goes backwards.
  bool joined_ = false;
  bool starts_loop_ = false;
};

}  // namespace

void add_marks(Symbols& symbols, const ptx::Module& module, const ptx::Function& function,
               const UnitScopes& scopes, Insertions& insertions) {
  Marker(symbols, module, function, scopes, insertions).run();
}

}  // namespace warplab::debug
