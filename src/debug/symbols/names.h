#pragma once

#include "debug/symbols/symbols.h"

namespace warplab::debug {

// As the source spells a symbol, or a name that nvcc has mangled.
std::string plain_name(std::string_view symbol);

// What follows the last `::`.
std::string unqualified(std::string_view name);

// What C++ takes `name` for in `function`, among a file's variables and named constants. Failing
// that, with `anywhere`, it is the one that a using-directive could have brought in. It throws an
// Error if there are several.
const Variable* find_global(const Scope& globals, std::string_view name, std::string_view function,
                            bool anywhere);

}  // namespace warplab::debug
