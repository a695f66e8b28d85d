#pragma once

#include <texture_types.h>

#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include "exec/texture/texture.h"
#include "support/spin_lock.h"

namespace warplab::runtime {

// A texture or surface object, with the descriptions that it was made from.
struct TextureObject {
  exec::Texture texture;
  cudaResourceDesc resource{};
  // Empty for a surface.
  std::optional<cudaTextureDesc> sampling;
  std::optional<cudaResourceViewDesc> view;
};

// It has its own lock, since kernels look in it.
class TextureTable {
 public:
  u64 add(TextureObject object) {
    const SpinLock::Guard guard(lock_);
    objects_.emplace(++last_handle_, std::make_shared<const TextureObject>(std::move(object)));
    return last_handle_;
  }
  std::shared_ptr<const TextureObject> find(u64 handle) const {
    const SpinLock::Guard guard(lock_);
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }
  bool remove(u64 handle) {
    const SpinLock::Guard guard(lock_);
    return objects_.erase(handle) != 0;
  }
  void clear() {
    const SpinLock::Guard guard(lock_);
    objects_.clear();
  }

 private:
  mutable SpinLock lock_;
  u64 last_handle_ = 0;
  std::unordered_map<u64, std::shared_ptr<const TextureObject>> objects_;
};

}  // namespace warplab::runtime
