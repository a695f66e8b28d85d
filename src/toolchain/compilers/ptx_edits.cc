#include "toolchain/compilers/ptx_edits.h"

#include <fmt/format.h>

#include "storage/text.h"

namespace warplab::toolchain {
namespace {

bool is_provided_by_runtime(std::string_view name) {
  return name.starts_with("__warplab_") || name == "vprintf" || name == "__assertfail" ||
         name == "malloc" || name == "free" || name == "cudaGraphSetConditional";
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

std::string with_cluster_dims(std::string ptx) {
  const std::string_view marker = "// warplab_cluster_dims ";
  for (std::size_t at = 0; (at = ptx.find(marker, at)) != std::string::npos; ++at) {
    // The kernel, then its extents.
    const Strings words = split(line_after(std::string_view(ptx).substr(at), marker), " ");
    if (words.empty()) continue;
    std::string directives = "\n.explicitcluster";
    if (words.size() > 1) {
      directives +=
          fmt::format("\n.reqnctapercluster {}", fmt::join(words.begin() + 1, words.end(), ", "));
    }
    const std::size_t body = ptx.find("\n{", ptx.find(".entry " + words[0] + '('));
    if (body != std::string::npos) ptx.insert(body, directives);
  }
  return ptx;
}

std::string with_register_limit(std::string ptx, unsigned registers) {
  for (std::size_t at = 0; (at = ptx.find(".entry ", at)) != std::string::npos; ++at) {
    const std::size_t body = ptx.find("\n{", at);
    const std::string_view head = std::string_view(ptx).substr(at, body - at);
    if (body == std::string::npos || head.contains(';') || head.contains(".maxn")) continue;
    ptx.insert(body, fmt::format("\n.maxnreg {}", registers));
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
