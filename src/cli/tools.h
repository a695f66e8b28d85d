#pragma once

#include <memory>

#include "toolchain/compilers/compiler.h"

namespace warplab::cli {

// What any command that compiles needs.
struct Tools {
  Cache cache;
  std::unique_ptr<toolchain::Compiler> compiler;
};

// `choice` is as --compiler takes it.
Result<Tools> find_tools(const std::string& choice);

}  // namespace warplab::cli
