#include "toolchain/ptx_edits.h"

#include <fmt/format.h>

#include "toolchain/text.h"

namespace warplab::toolchain {
namespace {

bool is_provided_by_runtime(std::string_view name) {
  return name.starts_with("__warplab_") || name == "vprintf" || name == "__assertfail" ||
         name == "malloc" || name == "free" || name == "cudaGraphSetConditional";
}

// From `@.args = private constant { i32, i32, i32 } { i32 2, i32 1, i32 1 }, section ...`.
Strings annotation_numbers(std::string_view llvm, const std::string& name) {
  const Strings parts = split(line_after(llvm, "\n@" + name + " = "), "{}");
  Strings numbers = parts.size() > 3 ? split(parts[3], " ,") : Strings();
  std::erase_if(numbers, [](const std::string& word) { return !leading_number(word); });
  return numbers;
}

}  // namespace

std::string retargeted(std::string ptx, std::string_view architecture) {
  const std::string_view marker = "\n.target sm_";
  if (const std::size_t at = ptx.find(marker); at != std::string::npos) {
    const std::size_t number = at + marker.size();
    ptx.replace(number, ptx.find_first_not_of("0123456789", number) - number, architecture);
  }
  return ptx;
}

std::string with_cluster_dims(std::string ptx, std::string_view llvm) {
  for (const std::string& annotation :
       split(line_after(llvm, "\n@llvm.global.annotations = "), "{}")) {
    // The kernel, the annotation's text, its file, and its arguments.
    Strings names;
    for (const std::string& word : split(annotation, " ,()")) {
      if (word.starts_with('@')) names.push_back(word.substr(1));
    }
    if (names.size() != 4 ||
        !line_after(llvm, "\n@" + names[1] + " = ").contains("warplab_cluster_dims")) {
      continue;
    }
    const Strings extents = annotation_numbers(llvm, names[3]);
    std::string directives = "\n.explicitcluster";
    if (!extents.empty()) {
      directives += fmt::format("\n.reqnctapercluster {}", fmt::join(extents, ", "));
    }
    const std::size_t body = ptx.find("\n{", ptx.find(".entry " + names[0] + '('));
    if (body != std::string::npos) ptx.insert(body, directives);
  }
  return ptx;
}

std::optional<std::string> unresolved_extern(std::string_view ptx) {
  for (const std::string& line : split(ptx, "\n")) {
    if (!line.starts_with(".extern") || line.contains(".shared")) continue;
    const std::string name = split(line.substr(0, line.find('[')), " \t;(").back();
    if (!is_provided_by_runtime(name)) return name;
  }
  return std::nullopt;
}

}  // namespace warplab::toolchain
