#pragma once

#include <functional>

#include "jit/code.h"

// Gets code for a description's bytes. LLVM runs in a process of its own, where it can neither meet
// a framework's copy of it, nor hold up the program's exit, nor take the program down.
namespace warplab::jit {

// Null if the cache has none.
std::shared_ptr<const Code> find_compiled(const std::string& description);

// Null if that fails. With `keeps`, the code goes to the cache too.
std::shared_ptr<const Code> compile(const std::string& description, bool keeps);

// The same on a thread that takes them one at a time, the latest first.
void compile_later(std::string description, std::function<void(std::shared_ptr<const Code>)> done);

}  // namespace warplab::jit
