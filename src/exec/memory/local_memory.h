#pragma once

#include <span>

#include "exec/values/buffer.h"
#include "exec/values/thread_set.h"

namespace warplab::exec {

// The stacks of a block's threads, interleaved word by word as on a GPU. When all threads use the
// same address, as they usually do, the access is one contiguous row.
class LocalMemory {
 public:
  static constexpr u32 kWord = 4;

  explicit LocalMemory(unsigned threads) : row_bytes_(round_up(threads, kWarpSize) * kWord) {}

  void reserve(u32 stack_bytes) { storage_.reserve(bytes_for(stack_bytes)); }
  std::span<std::byte> first(u32 stack_bytes) const {
    return {storage_.data(), bytes_for(stack_bytes)};
  }

  // The word at `address` of every thread.
  u32* row(u64 address) const { return reinterpret_cast<u32*>(at(address / kWord * kWord, 0)); }
  // Only the rest of this byte's word follows it.
  std::byte* at(u64 address, unsigned thread) const {
    return storage_.data() + address / kWord * row_bytes_ + std::size_t{thread} * kWord +
           address % kWord;
  }

 private:
  std::size_t bytes_for(u32 stack_bytes) const {
    return divide_up(stack_bytes, kWord) * row_bytes_;
  }

  std::size_t row_bytes_;
  Buffer storage_;
};

}  // namespace warplab::exec
