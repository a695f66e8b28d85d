#pragma once

#include <limits>

#include "cli/command.h"
#include "gpu/catalogue.h"
#include "toolchain/compilers/compiler.h"

// The common kinds of option, and what they name. Each writes to a variable that must outlive it.
namespace warplab::cli {

Option switch_option(std::string name, std::string help, bool& into);
Option text_option(std::string name, std::string value_name, std::string help, std::string& into);
Option list_option(std::string name, std::string value_name, std::string help, Strings& into);
Option count_option(std::string name, std::string help, u32& into, u32 least = 0,
                    u32 most = std::numeric_limits<u32>::max());
Option gpu_option(std::string& into);
Option compiler_option(std::string& into);
Option json_option(std::string& into);

// The error suggests the nearest name.
Result<const gpu::Gpu*> card_named(const std::string& name);

// What any command that compiles needs.
struct Tools {
  Cache cache;
  std::unique_ptr<toolchain::Compiler> compiler;
};

// `choice` is as --compiler takes it.
Result<Tools> find_tools(const std::string& choice);

}  // namespace warplab::cli
