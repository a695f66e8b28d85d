#pragma once

#include "lower/locations.h"
#include "lower/symbol_table.h"

namespace warplab::lower {

// What the functions of one program share while they are decoded.
struct DecodeContext {
  const SymbolTable& symbols;
  // The program's functions, as indices into the symbol table's.
  std::span<const u32> functions;
  const SharedPlacement& shared;
  LocationTable& locations;
};

// Turns a function's syntax into basic blocks, in no particular order after the first.
// What cannot be decoded becomes `$unsupported`, and so fails only if it is reached.
Function decode(const DecodeContext& context, u32 function);

}  // namespace warplab::lower
