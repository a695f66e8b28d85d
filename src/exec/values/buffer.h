#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>

#include "support/bits.h"

namespace warplab::exec {

// Zeroed bytes on a cache-line boundary. The system backs only the pages that are touched.
class Buffer {
 public:
  // Asks for huge pages, which spare the CPU most of its address translations.
  static Buffer for_scattered_use(std::size_t size);

  std::span<std::byte> bytes() const { return {data_, size_}; }
  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

  // Keeps the contents.
  void grow_to(std::size_t size) {
    if (size > size_) reallocate(size, kCacheLine);
  }
  // The same, for one that may grow often.
  void reserve(std::size_t size) {
    if (size > size_) reallocate(std::max(size, 2 * size_), kCacheLine);
  }

 private:
  static constexpr std::size_t kCacheLine = 64;
  struct Free {
    void operator()(void* storage) const { std::free(storage); }
  };
  using Storage = std::unique_ptr<void, Free>;

  void reallocate(std::size_t size, std::size_t alignment);

  Storage storage_;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace warplab::exec
