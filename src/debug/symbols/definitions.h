#pragma once

#include <functional>
#include <optional>

#include "source/expression.h"

namespace warplab::debug {

// None if the file cannot be read.
using ReadLines = std::function<std::vector<std::string>(const std::string& file)>;

// A plain macro, or a constant outside any function or class. nvcc describes neither.
struct Definition {
  // A constant's has its namespaces.
  std::string name;
  bool is_macro = false;
  // None if it is under #if, where it may not be what the compiler saw, or cannot be parsed.
  std::optional<source::Expression> value;
};

// Those of a file, and of the headers that it includes by a path from its own folder.
std::vector<Definition> definitions_in(const std::string& file, const ReadLines& read_lines);

}  // namespace warplab::debug
