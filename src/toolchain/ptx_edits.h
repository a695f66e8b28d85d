#pragma once

#include <optional>
#include <string>
#include <string_view>

// What nvcc would have done to clang's PTX, or said about it.
namespace warplab::toolchain {

// With another architecture on its .target line: "100" for sm_100.
std::string retargeted(std::string ptx, std::string_view architecture);

// clang 19 has no __cluster_dims__, so warplab's headers make it an annotation. This finds those in
// the same file's LLVM assembly, and gives each kernel its directives.
std::string with_cluster_dims(std::string ptx, std::string_view llvm);

// A function or variable that the PTX needs from another file.
std::optional<std::string> unresolved_extern(std::string_view ptx);

}  // namespace warplab::toolchain
