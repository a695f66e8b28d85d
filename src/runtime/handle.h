#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include "support/bits.h"

namespace warplab::runtime {

struct Device;
class Handles;
class Process;

// What a program names by a handle. Use it under the runtime's lock.
class Object {
 public:
  explicit Object(Device& owner);
  virtual ~Object();
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  bool owned_by_program() const { return self_ != nullptr; }
  virtual bool survives_reset() const { return false; }
  // Ends the handle. The object goes too, unless queued work or a graph still holds it.
  void destroy();

  Device& device;
  // The one that was current when it was made.
  const u64 context;

 protected:
  friend Handles;
  static Object* find(Process& process, u64 number);

  const u64 number_;
  std::shared_ptr<Object> self_;
};

// Handles are numbers that are no valid pointer and are never reused, so that a stale or wild one
// is refused and not followed.
class Handles {
 public:
  u64 next() { return last_ += 16; }
  // Those that the program owns, when their device is reset or their context ends.
  void destroy_all(const Device& device, std::optional<u64> context = {});

 private:
  friend Object;

  u64 last_ = u64{0xC0DA} << (8 * sizeof(void*) - 16);
  std::unordered_map<u64, Object*> objects_;
};

template <class T, class Handle>
class Handled : public Object, public std::enable_shared_from_this<T> {
 public:
  using Object::Object;

  static T* find(Process& process, Handle handle) {
    return dynamic_cast<T*>(Object::find(process, (std::uintptr_t)handle));
  }
  Handle handle() const { return (Handle)number_; }

  // Keeps the object alive until destroy().
  Handle give_to_program() {
    self_ = this->shared_from_this();
    return handle();
  }
  std::shared_ptr<T> take_from_program() {
    return std::static_pointer_cast<T>(std::exchange(self_, nullptr));
  }
};

}  // namespace warplab::runtime
