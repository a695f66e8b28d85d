// src/toolchain/process, on the processes of browser/src/process.ts.
#include "wasm/command/spawn.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "report/json_fields.h"
#include "support/environment.h"
#include "support/language.h"
#include "support/wasm_host.h"
#include "toolchain/process/capture.h"
#include "toolchain/process/interruption.h"
#include "toolchain/process/usage.h"

namespace warplab::toolchain {
namespace {

const PipeListener* listener_of_child = nullptr;
std::string piped_bytes;

std::map<std::string, std::string> environment_for(const Invocation& invocation) {
  std::map<std::string, std::string> variables = invocation.environment;
  variables.emplace("TMPDIR", environment_variable("TMPDIR"));
  for (char** entry = environ; invocation.inherits_environment && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    variables.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  return variables;
}

}  // namespace

WARPLAB_FOR_HOST(warplab_room) u32 room_for_bytes(u32 size) {
  piped_bytes.resize(size);
  return host::narrow(piped_bytes.data());
}

WARPLAB_FOR_HOST(warplab_receive) int receive_bytes(int descriptor) {
  return static_cast<int>((*listener_of_child)(descriptor, piped_bytes));
}

Result<Exit> spawn(const Invocation& invocation, const ProcessLimits& limits,
                   const std::vector<int>& pipes, const PipeListener& listener) {
  // The limits are made for native code, and there is no clock for the CPU's time alone.
  constexpr double kSlowness = 4;
  const Path executable =
      invocation.executable.empty() ? Path(invocation.arguments.front()) : invocation.executable;
  const std::string request = report::to_line(
      {{"executable", absolute_path(executable)},
       {"arguments", invocation.arguments},
       {"environment", environment_for(invocation)},
       {"folder", absolute_path(invocation.folder)},
       {"streams", invocation.streams},
       {"pipes", pipes},
       {"seconds", limits.cpu_seconds != 0 ? kSlowness * limits.cpu_seconds : limits.seconds},
       {"memory", limits.memory_bytes}});
  listener_of_child = &listener;
  const int ending = host::spawn(host::narrow(request.data()), request.size());
  if (ending >= 0) return Exit{ending & 0xff, ending >> 8 & 0xff, static_cast<Cap>(ending >> 16)};
  return failure(tr("cannot start {}: it was not built by this warplab",
                    "无法启动 {}：它不是由这个 warplab 构建的", invocation.arguments.front()));
}

Result<Captured> capture(Invocation invocation, const ProcessLimits& limits,
                         const std::vector<u64>& most_bytes, const std::atomic<bool>* /*stop*/,
                         const Listener& listener) {
  std::vector<int> pipes;
  while (pipes.size() < most_bytes.size()) pipes.push_back(static_cast<int>(pipes.size()) + 1);
  invocation.streams.try_emplace(STDIN_FILENO, -1);
  Strings streams(pipes.size());
  const Result<Exit> exit =
      spawn(invocation, limits, pipes, [&](int descriptor, std::string_view bytes) {
        std::string& text = streams[descriptor - 1];
        if (text.size() <= most_bytes[descriptor - 1]) {
          text += bytes;
          if (listener) listener(descriptor, bytes);
        }
        return text.size() > most_bytes[descriptor - 1] ? Cap::Output : Cap::None;
      });
  if (!exit) return std::unexpected(exit.error());
  return Captured{*exit, std::move(streams)};
}

void for_each_in_parallel(std::size_t count, unsigned /*threads*/,
                          const std::function<void(std::size_t)>& work) {
  for (std::size_t index = 0; interruption() == 0 && index < count; ++index) work(index);
}

// The host only ever notes an interruption.
void catch_interruptions() {}
int interruption() { return host::interruption(); }
Interruptible::Interruptible() = default;
Interruptible::~Interruptible() = default;

// Nine tenths of it are all that 32 bits can address.
u64 memory_to_spare() { return (u64{1} << 32) / 9 * 10; }

}  // namespace warplab::toolchain

// The temporary folder is this command's alone, and a path that repeats lets the cache find a job's
// source again.
extern "C" char* mkdtemp(char* name) {
  for (int number = 0;; ++number) {
    fmt::format_to(name + std::strlen(name) - 6, "{:06}", number);
    if (mkdir(name, S_IRWXU) == 0) return name;
    if (errno != EEXIST) return nullptr;
  }
}
