#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "report/record.h"
#include "report/settings.h"
#include "report/tally.h"
#include "runtime/host_thread.h"

// All that the runtime takes from the machine under it. The base classes need only the C++ library
// and one thread; linux/ and wasm/ override them.
namespace warplab::runtime {

using Clock = std::chrono::steady_clock;

// The unit in which a GPU's driver maps memory, and the size of a huge page.
constexpr u64 kBlockBytes = u64{2} << 20;

struct Range {
  u64 address = 0;
  u64 size = 0;

  bool contains(u64 inside) const { return inside - address < size; }
};

class Pages {
 public:
  enum class Protection : u8 { Open, ReadOnly, Closed };
  // Zeroed memory. `bytes` is the engine's view, and null if there is no memory left.
  struct Backing {
    std::byte* bytes = nullptr;
    std::shared_ptr<void> owner;
    u64 host_address = 0;
  };

  virtual ~Pages() = default;

  virtual u64 page_bytes() const { return 4096; }
  virtual u64 machine_bytes() const { return u64{2} << 30; }
  // Addresses at which the program has nothing, and never will.
  virtual Range reserve_addresses();
  // Whether it is, or was, in a host's view that could not lie at reserved addresses.
  virtual bool is_lent(u64 /*address*/) const { return false; }
  virtual Backing back(u64 size);
  // The host sees it too, at the reserved addresses `wanted` if it can. With `two_views`, what is
  // done to the host's view leaves the engine's alone.
  virtual Backing back_for_host(Range wanted, bool two_views);
  // Whether the process has memory at all of these addresses.
  virtual bool is_mapped(Range range) const;
  // Most of this backing is about to be written, so it may as well come in huge pages.
  virtual void expect_dense_use(Range /*bytes*/) {}
  // Zeroes whole blocks from back() without touching them, if it can.
  virtual bool discard(Range /*blocks*/) { return false; }

  // These three are for a host's view that is one of two.
  virtual void protect(Range /*pages*/, Protection /*level*/) {}
  // For each page, whether the host has used it; nothing where that cannot be told.
  virtual std::optional<std::vector<bool>> touched(Range /*pages*/) const { return std::nullopt; }
  virtual void forget_touches(Range /*pages*/) {}
};

class Threads {
 public:
  // Waking WorkReady wakes one sleeper, and waking Progress all.
  enum class Signal : u8 { WorkReady, Progress };
  // One kernel or copy. It always has the thread that brought it, so none waits for another.
  struct Job {
    // The most threads that may take part.
    unsigned workers = 1;
    // Each gets a different number; the caller's is 0. Whoever is called must finish the job if
    // nobody else comes.
    std::function<void(unsigned worker)> work;
    // Waking others would take longer than the job, so call them only if it turns out to last.
    bool probably_brief = false;
    // Called now and then from another thread while the job lasts.
    std::function<void()> tick;
  };

  virtual ~Threads() = default;

  virtual HostThread& current() { return only_; }
  virtual Clock::time_point now() const { return Clock::now(); }
  // The runtime's lock.
  virtual void lock() {}
  virtual void unlock() {}

  // If so, the device works only while the host waits for it.
  virtual bool is_single() const { return true; }
  // Whether the program itself has only one, whether or not others would call CUDA. It is slow.
  virtual bool is_program_single() const { return true; }
  // With one thread, a long kernel calls this now and then. It may end the program.
  virtual void breathe() {}
  virtual void start(std::function<void()> /*body*/) {}
  // Runs it on a thread of the program as if on one of those, even where it releases the lock.
  virtual void borrow(const std::function<void()>& body) { body(); }
  // In a child of fork(), which has none of the threads that were started.
  virtual bool are_lost() const { return false; }
  // Releases the lock meanwhile.
  virtual void sleep(Signal /*signal*/, Clock::duration /*longest*/) {}
  virtual void wake(Signal /*signal*/) {}
  virtual void yield(Clock::duration /*shortest*/ = {}) {}

  virtual unsigned workers() const { return 1; }
  virtual void share(const Job& job) { job.work(0); }
  // Calls `visit` with each number below `count`, on no more threads than are `useful`.
  void share_each(u64 count, u64 useful, const auto& visit) {
    std::atomic<u64> next = 0;
    const auto work = [&](unsigned /*worker*/) {
      for (u64 index = 0; (index = next++) < count;) visit(index);
    };
    if (useful <= 1) return work(0);
    share({.workers = static_cast<unsigned>(std::min<u64>(useful, workers())), .work = work});
  }

 private:
  HostThread only_;
};

// A block of the program's heap, or one of its variables.
struct HostObject {
  enum class Home : u8 { Heap, Stack, Static };

  Home home = Home::Heap;
  Range range;
  // Empty on the heap.
  std::string name;
  // Tells it from what lies at its address later, and its thread's stack from others.
  u64 identity = 0;
  const void* thread = nullptr;
  // The call that named it.
  HostStack named_by{};
};

// A call such as read() is given reserved addresses. On a protected page it would fail, not fault.
struct SystemCall {
  // Once `done`, the bytes that it really used.
  Range bytes;
  bool writes = false;
  bool done = false;
};

// Hears of the program's segmentation faults and aborts, on the thread that has them.
class FaultListener {
 public:
  // Returns true to try the access again. The stack starts at the faulting instruction.
  virtual bool on_fault(u64 address, const HostStack& stack) = 0;
  // The signal is about to take its usual course.
  virtual void on_crash() = 0;
  virtual void on_system_call(const SystemCall& call) = 0;

 protected:
  ~FaultListener() = default;
};

// The program's own code. Call these under the runtime's lock.
class HostCode {
 public:
  using IsKernel = std::function<bool(const char* symbol)>;

  virtual ~HostCode() = default;

  virtual HostStack stack() { return {}; }
  // The user's own lines at a return address, innermost first, with inlined calls. It leaves out
  // the runtime, system and toolkit headers, kernels' launch stubs, and code built without -g.
  virtual std::vector<SourceLine> lines_at(void* /*frame*/, const IsKernel& /*is_kernel*/) {
    return {};
  }
  // The file of the shared library that holds the address. Empty if that is not known.
  virtual std::string library_at(const void* /*address*/) { return {}; }
  // The same for the code that has called the runtime.
  virtual std::string calling_library() { return {}; }
  // Nothing if it is not known what holds the address.
  virtual std::optional<HostObject> object_at(u64 /*address*/) { return std::nullopt; }
  virtual bool is_alive(const HostObject& /*object*/) { return true; }
  // None if the file cannot be read.
  virtual std::vector<std::string> text_of(const std::string& /*file*/) { return {}; }
  // Unless `first`, a program that has a handler of its own keeps it.
  virtual void listen_for_faults(FaultListener& /*listener*/, Range /*reserved*/, bool /*first*/) {}
  // False once the program has put a handler of its own in place.
  virtual bool hears_faults() const { return false; }
};

// Carries lines to the adapter of `warplab debug`, and back. Once that has gone, the program ends.
class DebuggerLink {
 public:
  virtual ~DebuggerLink() = default;

  virtual void send(const std::string& line) = 0;
  virtual std::optional<std::string> receive(bool waits) = 0;
  // See debug::Host::can_wait.
  virtual bool can_wait() const { return true; }

  // For one that cannot: takes up the waiting again, after the program's end.
  std::function<void()> on_return;
};

struct Platform {
  std::unique_ptr<Pages> pages = std::make_unique<Pages>();
  std::unique_ptr<Threads> threads = std::make_unique<Threads>();
  std::unique_ptr<HostCode> host = std::make_unique<HostCode>();
  // Any thread may call it.
  std::function<void(const report::Record&)> report;
  std::shared_ptr<report::Tally> tally = std::make_shared<report::Tally>();
  // Null unless the program is being debugged.
  std::unique_ptr<DebuggerLink> debugger;
  // For what the program has printed into buffers that fflush() does not know.
  std::function<void()> flush_streams = [] {};
};

// That of the machine which the library was built for, for the program's one Process.
Platform platform_of_program(const report::Settings& settings);

}  // namespace warplab::runtime
