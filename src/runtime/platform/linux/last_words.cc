#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>

#include "runtime/platform/linux/linux.h"
#include "runtime/process.h"
#include "support/environment.h"

// What a program prints to a pipe or a file waits in a buffer, which a fatal signal would lose.
// Flushing each line instead would make a program that prints much many times slower.
namespace warplab::runtime {
namespace {

pid_t owner_of_output = 0;

// The signal may have come while this thread held a lock that it now needs, so the wait is bounded.
void release_kernels_output() {
  constexpr itimerval kPatience{.it_value = {.tv_usec = 300'000}};
  std::signal(SIGALRM, SIG_DFL);
  setitimer(ITIMER_REAL, &kPatience, nullptr);
  Process& process = process_of_program();
  process.threads.lock();
  process.release_output();
  std::fflush(stdout);
}

// Not async-signal-safe, but the process is lost in any case.
void flush_and_die(int signal) {
  // A forked child's buffer may hold a copy of its parent's text.
  if (getpid() == owner_of_output) {
    std::fflush(stdout);
    std::cout.flush();
    if (signal == SIGTERM || signal == SIGINT) release_kernels_output();
  }
  std::signal(signal, SIG_DFL);
  raise(signal);
}

// For a program whose own stack has overflowed.
void provide_signal_stack() {
  constexpr std::size_t kBytes = std::size_t{8} << 20;
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {.ss_sp = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0),
           .ss_size = kBytes};
  if (stack.ss_sp != MAP_FAILED) sigaltstack(&stack, nullptr);
}

// At loading, since a program may crash before its first call.
[[gnu::constructor]] void keep_output_through_signals() {
  if (environment_variable("WARPLAB_CHANNEL").empty()) return;
  owner_of_output = getpid();
  provide_signal_stack();
  for (const int signal :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGTERM, SIGINT, SIGHUP}) {
    if (is_handled_by_program(signal)) continue;
    struct sigaction action{};
    action.sa_handler = flush_and_die;
    action.sa_flags = SA_ONSTACK;
    // Ctrl-C comes from the terminal, and again from the command.
    sigaddset(&action.sa_mask, SIGINT);
    sigaddset(&action.sa_mask, SIGTERM);
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

bool is_handled_by_program(int signal) {
  struct sigaction current{};
  sigaction(signal, nullptr, &current);
  return current.sa_handler != SIG_DFL && current.sa_handler != flush_and_die;
}

}  // namespace warplab::runtime
