#include "jit/code.h"

#include <sys/mman.h>

#include "jit/bytes.h"

namespace warplab::jit {

std::shared_ptr<const Code> Code::load(std::string bytes) try {
  auto product = from_bytes<Product>(std::move(bytes));
  const std::size_t size = product.image.size();
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  auto* image = static_cast<char*>(pages);
  product.image.copy(image, size);
  __builtin___clear_cache(image, image + size);
  auto code = std::make_shared<const Code>(std::move(product), static_cast<std::byte*>(pages));
  return mprotect(pages, size, PROT_READ | PROT_EXEC) == 0 ? code : nullptr;
} catch (const std::exception&) {
  return nullptr;
}

Code::Code(Product loaded, std::byte* image)
    : product(std::move(loaded)),
      entry(reinterpret_cast<Entry>(image + product.start)),
      image_(image) {}

Code::~Code() { munmap(image_, product.image.size()); }

}  // namespace warplab::jit
