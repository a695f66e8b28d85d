#pragma once

#include "runtime/kernel/kernel_environment.h"
#include "runtime/library_call.h"

// Carries out the tasks that compute. Call the first four under the runtime's lock, which they
// release meanwhile.
namespace warplab::runtime {

// Runs a task's KernelLaunch to its end.
void run_kernel(Task& task);
// Runs a task's LibraryWork.
void run_library(Task& task);

// The task's kernel, lowered. It ends the program if that cannot be done.
std::shared_ptr<exec::Kernel> prepared_kernel(const Task& task,
                                              const lower::Instrumentation& instrumentation);

// Shares a launch's blocks among the threads that its watchers allow, and returns when it is over.
std::optional<exec::Fault> run_blocks(Task& task, const std::shared_ptr<exec::Kernel>& kernel,
                                      exec::LaunchConfig config, const memory::AddressSpace& pages,
                                      KernelEnvironment& environment, const Watchers& watchers);

// As LibraryRun::multiply_on_tensor_cores.
void multiply_in_tiles(LibraryRun& run, const TensorCoreProduct& product);

}  // namespace warplab::runtime
