#pragma once

#include <memory>

#include "jit/frame.h"
#include "jit/product.h"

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

}  // namespace warplab::jit
