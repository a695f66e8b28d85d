#include <pthread.h>

#include "report/transport/channel.h"
#include "runtime/platform/linux/linux.h"
#include "runtime/process.h"

namespace warplab::runtime {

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
          linux_debugger_link(settings.debugger)};
}

}  // namespace warplab::runtime

// The linker sends this library's static destructors here to be forgotten: kernels may still be
// running, and the program may still call us, when they would run.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/,
                                   void* /*library*/) {
  return 0;
}
