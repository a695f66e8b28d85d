#include <pthread.h>

#include <cstdlib>
#include <iostream>

#include "report/transport/channel.h"
#include "report/transport/line_socket.h"
#include "runtime/platform/linux/linux.h"
#include "runtime/process.h"

namespace warplab::runtime {
namespace {

class SocketLink final : public DebuggerLink {
 public:
  explicit SocketLink(int descriptor) : socket_(descriptor) {}

  void send(const std::string& line) override { socket_.send(line); }
  std::optional<std::string> receive(bool waits) override {
    std::optional<std::string> line = socket_.receive(waits);
    if (!line && socket_.is_closed()) std::_Exit(EXIT_FAILURE);
    return line;
  }

 private:
  report::LineSocket socket_;
};

std::unique_ptr<DebuggerLink> debugger_link(u32 descriptor) {
  // A child of the program may have lost it, and then runs by itself.
  if (descriptor == 0 || !report::is_socket(static_cast<int>(descriptor))) return nullptr;
  return std::make_unique<SocketLink>(descriptor);
}

}  // namespace

Platform platform_of_program(const report::Settings& settings) {
  // A child that calls exit() needs the lock, and has none of the threads that might hold it.
  const auto unlock = [] { process_of_program().threads.unlock(); };
  pthread_atfork([] { process_of_program().threads.lock(); }, unlock, unlock);
  const auto tally = report::open_tally(settings.tally);
  return {linux_pages(),
          linux_threads(settings.jobs),
          linux_host_code(),
          [channel = std::make_shared<report::ChannelWriter>(settings),
           tally](const report::Record& record) {
            if (std::holds_alternative<report::Finding>(record)) tally->finding_sent();
            channel->send(record);
          },
          tally,
          debugger_link(settings.debugger),
          [] { std::cout.flush(); }};
}

}  // namespace warplab::runtime

// The linker sends this library's static destructors here to be forgotten: kernels may still be
// running, and the program may still call us, when they would run.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/,
                                   void* /*library*/) {
  return 0;
}
