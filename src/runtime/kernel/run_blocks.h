#pragma once

#include "runtime/kernel/kernel_environment.h"

namespace warplab::runtime {

// The task's kernel, lowered. It ends the program if that cannot be done.
std::shared_ptr<exec::Kernel> prepared_kernel(const Task& task,
                                              const lower::Instrumentation& instrumentation);

// Shares a launch's blocks among the threads that its watchers allow, and returns when it is over.
std::optional<exec::Fault> run_blocks(Task& task, const std::shared_ptr<exec::Kernel>& kernel,
                                      exec::LaunchConfig config, const memory::AddressSpace& pages,
                                      KernelEnvironment& environment, const Watchers& watchers);

}  // namespace warplab::runtime
