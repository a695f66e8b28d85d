#pragma once

#include <unordered_map>
#include <vector>

#include "lower/image.h"
#include "lower/program.h"
#include "ptx/syntax.h"

namespace warplab::lower {

// What a module-level name stands for after linking.
struct Symbol {
  enum class Kind : u8 { Variable, Shared, Function };

  Kind kind = Kind::Variable;
  ptx::Linkage linkage = ptx::Linkage::Private;
  // Into SymbolTable::variables or SymbolTable::functions.
  u32 index = 0;
  const ptx::Variable* declaration = nullptr;
};

struct LinkedFunction {
  const ptx::Function* syntax = nullptr;
  u32 module = 0;
  std::vector<u32> callees;
  std::vector<const ptx::Variable*> shared_variables;
  bool calls_indirectly = false;
  bool address_taken = false;
};

// Resolves the names of several modules against each other.
class SymbolTable {
 public:
  explicit SymbolTable(std::vector<ptx::Module> parsed);

  // The definition that `module` means by `name`, if there is one.
  const Symbol* find(u32 module, std::string_view name) const;
  // Also looks among the private names of the other modules.
  const Symbol* find_anywhere(u32 module, std::string_view name) const;
  // The address of a function or of a placed variable.
  u64 address_of(const Symbol& symbol) const;
  static u64 function_address(u32 function);
  std::optional<u32> function_at(u64 address) const;

  // A function, then all that it may call.
  std::vector<u32> reachable_from(u32 function) const;

  std::vector<ptx::Module> modules;
  std::vector<GlobalVariable> variables;
  std::vector<const ptx::Variable*> variable_declarations;
  std::vector<LinkedFunction> functions;

 private:
  using Names = std::unordered_map<std::string_view, Symbol>;

  void define(u32 module, std::string_view name, const Symbol& symbol);
  void define_names(u32 module);
  void note_use(const ptx::Operand& operand, bool is_call, LinkedFunction& user);
  void note_uses(LinkedFunction& function);

  std::vector<Names> private_names_;
  Names public_names_;
};

// The operand of a call that says what to call.
const ptx::Operand* call_target(const ptx::Instruction& call);

struct SharedPlacement {
  SharedLayout layout;
  std::unordered_map<const ptx::Variable*, u32> addresses;
};

// Places the shared variables that these functions use.
SharedPlacement place_shared(const SymbolTable& symbols, std::span<const u32> functions,
                             bool spread);

// Places a kernel's parameters in their buffer.
std::vector<Parameter> place_parameters(const ptx::Function& kernel);

// Appends a variable to `used` bytes and returns its offset. Sizes saturate far above any limit.
u32 append_aligned(u32& used, u64 size, u32 alignment);

}  // namespace warplab::lower
