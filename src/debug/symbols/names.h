#pragma once

#include <utility>

#include "debug/symbols/symbols.h"

namespace warplab::debug {

// As the source spells a symbol, or a name that nvcc has mangled.
std::string plain_name(std::string_view symbol);

// What follows the last `::`.
std::string unqualified(std::string_view name);

// None if `name` cannot stand for `full_name`. Otherwise C++ takes the nearest, as seen from
// `function`; at 0 it needs a using-directive.
std::optional<std::size_t> nearness(std::string_view full_name, std::string_view name,
                                    std::string_view function);

// Those that `name` may stand for, and that are the nearest.
template <class Named>
std::vector<const Named*> nearest_among(const std::vector<const Named*>& all, std::string_view name,
                                        std::string_view function, std::size_t least) {
  std::vector<const Named*> found;
  for (const Named* each : all) {
    const std::optional<std::size_t> near = nearness(each->name, name, function);
    if (!near || *near < least) continue;
    if (std::exchange(least, *near) < *near) found.clear();
    found.push_back(each);
  }
  return found;
}

// Among a file's variables and named constants. With `anywhere`, it may be one that a
// using-directive brings in; it throws an Error if there are several such.
const Variable* find_global(const Scope& globals, std::string_view name, std::string_view function,
                            bool anywhere);

}  // namespace warplab::debug
