#pragma once

#include <atomic>
#include <mutex>

namespace warplab {

// Guards short critical sections in code that also builds for the browser, which has no mutex.
class SpinLock {
 public:
  using Guard = std::lock_guard<SpinLock>;

  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) {
      while (held_.load(std::memory_order_relaxed)) {
      }
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

}  // namespace warplab
