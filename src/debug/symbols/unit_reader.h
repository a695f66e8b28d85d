#pragma once

#include "debug/symbols/insertions.h"
#include "debug/symbols/symbols.h"

namespace warplab::debug {

struct UnitScopes {
  const Scope* globals = nullptr;
  // The innermost scope of each instruction, for the functions that are described.
  std::map<const ptx::Function*, std::vector<const Scope*>> of_instructions;
};

// Adds a unit's types, scopes and variables to `symbols`.
UnitScopes read_unit(Symbols& symbols, const ptx::Module& module, Insertions& insertions);

// Marks where a function enters each of the user's lines, and where it may make a NaN.
void add_marks(Symbols& symbols, const ptx::Module& module, const ptx::Function& function,
               const UnitScopes& scopes, Insertions& insertions);

}  // namespace warplab::debug
