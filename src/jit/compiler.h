#pragma once

#include <functional>
#include <memory>

#include "jit/frame.h"
#include "jit/product.h"

// Gets code for a description's bytes. LLVM runs in a process of its own, where it can neither meet
// a framework's copy of it, nor hold up the program's exit, nor take the program down.
namespace warplab::jit {

// A Product whose image is in executable memory.
class Code {
 public:
  // Null if the bytes are no Product, or the system allows no such memory.
  static std::shared_ptr<const Code> load(std::string bytes);
  Code(Product loaded, std::byte* image);
  ~Code();
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  const Product product;
  const Entry entry;

 private:
  std::byte* image_;
};

// Null if the cache has none.
std::shared_ptr<const Code> find_compiled(const std::string& description);

// Null if that fails. With `keeps`, the code goes to the cache too.
std::shared_ptr<const Code> compile(const std::string& description, bool keeps);

// The same on a thread that takes them one at a time, the latest first.
void compile_later(std::string description, std::function<void(std::shared_ptr<const Code>)> done);

}  // namespace warplab::jit
