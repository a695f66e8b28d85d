#pragma once

#include <atomic>
#include <functional>
#include <future>

#include "toolchain/process/process.h"

// Runs processes to their end, for what they write.
namespace warplab::toolchain {

struct Captured : Exit {
  // What came from descriptor 1, 2 and so on.
  Strings streams;
};

// Hears what a descriptor has brought since the last call.
using Listener = std::function<void(int descriptor, std::string_view text)>;

// It gets a stream for each of `most_bytes`, and no input but what the invocation gives it. Setting
// `*stop` ends it.
Result<Captured> capture(Invocation invocation, const ProcessLimits& limits,
                         const std::vector<u64>& most_bytes,
                         const std::atomic<bool>* stop = nullptr, const Listener& listener = {});

// Commands to run one after another, until one fails.
using Steps = std::vector<Invocation>;

struct Outcome {
  bool succeeded = false;
  // Standard output, then standard error.
  std::string output;
};

// How a tool such as a compiler is run: as it is, or in a sandbox. Threads call it side by side.
using Runner = std::function<Result<Outcome>(const Invocation&)>;

// Without limits. It fails after an interruption().
Result<Outcome> run_tool(const Invocation& invocation);

Result<Outcome> run_steps(const Steps& steps, const Runner& runner = run_tool);
// Side by side, one for each core.
Result<std::vector<Outcome>> run_all(const std::vector<Invocation>& jobs,
                                     const Runner& runner = run_tool);

// Calls `work` with each index below `count`, on `threads` threads, or one for each core if that is
// 0. They speak the caller's language, and start no more after an interruption().
void for_each_in_parallel(std::size_t count, unsigned threads,
                          const std::function<void(std::size_t)>& work);

// For work that its caller watches. Where there are no threads, get() does it.
#ifdef __wasm__
inline constexpr std::launch kAside = std::launch::deferred;
#else
inline constexpr std::launch kAside = std::launch::async;
#endif

}  // namespace warplab::toolchain
