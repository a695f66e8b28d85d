#pragma once

#include <optional>

#include "debug/symbols/definitions.h"
#include "debug/symbols/types.h"
#include "lower/program.h"
#include "ptx/types.h"
#include "support/library_headers.h"
#include "support/source_line.h"

namespace warplab::debug {

inline bool is_users_line(const SourceLine& where) {
  return where.line != 0 && !is_library_header(where.file);
}

// Where a variable's value is. With no symbol and no constant, the compiler has kept none.
struct Home {
  // A PTX variable of any state space.
  std::string symbol;
  u64 offset = 0;
  // If set, the home holds a pointer, and the value is this far from where that points.
  std::optional<u64> beyond_pointer;
  std::optional<u64> constant;
  bool is_dynamic_shared = false;
  // For one that lives in registers or is an argument, the last line whose code gives it a value.
  std::optional<u32> last_change;
};

struct Variable {
  std::string name;
  const Type* type = nullptr;
  u32 line = 0;
  bool is_parameter = false;
  Home home;
  // If not 0, the line of an assignment that the compiler has removed, as nothing uses its value.
  u32 lost_at = 0;
};

// A file's globals, a function, one inlined call of a function, or a block.
struct Scope {
  // For an inlined call, the caller's block.
  const Scope* parent = nullptr;
  // The function or inlined call that it is, or is in. Null for globals.
  const Scope* body = nullptr;
  const Scope* globals = nullptr;
  // Globals have their full names.
  std::vector<Variable> variables;
  // Enumerators, and the constants of classes.
  std::vector<Variable> constants;
  // A template's parameters, and local typedefs.
  std::map<std::string, const Type*> type_names;

  // These are a body's.
  std::string function;
  SourceLine declared;
  // Line 0 unless it is inlined.
  SourceLine called_from;
};

// A place in the user's code that threads tell the debugger of as they pass it.
struct Point {
  SourceLine where;
  const Scope* scope = nullptr;
  // The PTX function that holds it.
  std::string function;
  // The user's functions that are inlined here, that one among them.
  u32 depth = 1;
  // Where a breakpoint on its line or its function stops.
  bool opens_line = false;
  bool opens_function = false;
  bool starts_loop = false;
  bool line_has_loop = false;
  // If it has, the names that the line changes.
  std::vector<std::string> changed;
};

// An operation whose result may be the program's first NaN.
struct FloatOperation {
  ptx::Type type = ptx::Type::F32;
  // Its PTX opcode.
  std::string name;
};

// `pmevent` with this plus an index marks a Point, or comes after a FloatOperation with its result
// and its operands.
inline constexpr u64 kPointMarks = u64{1} << 40;
inline constexpr u64 kOperationMarks = u64{2} << 40;

// Its number if it is either kind of mark, or else 0.
u64 mark_of(const lower::Instruction& instruction);

// All that is known of the device code that a program has loaded.
class Symbols {
 public:
  explicit Symbols(ReadLines read_lines) : read_lines_(std::move(read_lines)) {}

  // Learns of a unit of PTX, and returns it with marks, and with every variable kept in memory.
  std::string mark(std::string ptx);

  // Without comments.
  const std::vector<std::string>& code_of(const std::string& file);
  // The macro or constant that `name` is in one of a file's functions, if its value is sure.
  const Definition* definition_of(const std::string& name, const std::string& file,
                                  std::string_view function);

  Types types;
  std::deque<Scope> scopes;
  std::deque<Point> points;
  std::deque<FloatOperation> operations;
  // Whether any unit has described its variables.
  bool has_variables = false;
  // Whether any is a copy of registers; see Homes.
  bool copies_variables = false;

 private:
  ReadLines read_lines_;
  std::map<std::string, std::vector<std::string>> code_;
  std::map<std::string, std::vector<Definition>> definitions_;
};

}  // namespace warplab::debug
