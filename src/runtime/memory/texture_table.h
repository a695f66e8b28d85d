#pragma once

#include <texture_types.h>

#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "exec/texture/texture.h"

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
    const std::lock_guard lock(mutex_);
    objects_.emplace(++last_handle_, std::make_shared<const TextureObject>(std::move(object)));
    return last_handle_;
  }
  std::shared_ptr<const TextureObject> find(u64 handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }
  bool remove(u64 handle) {
    const std::lock_guard lock(mutex_);
    return objects_.erase(handle) != 0;
  }
  void clear() {
    const std::lock_guard lock(mutex_);
    objects_.clear();
  }

 private:
  mutable std::shared_mutex mutex_;
  u64 last_handle_ = 0;
  std::unordered_map<u64, std::shared_ptr<const TextureObject>> objects_;
};

}  // namespace warplab::runtime
