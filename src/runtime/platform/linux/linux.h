#pragma once

#include "runtime/platform/linux/preload/preload.h"
#include "runtime/platform/platform.h"

namespace warplab::runtime {

std::unique_ptr<Pages> linux_pages();
// 0 workers means one for each core.
std::unique_ptr<Threads> linux_threads(unsigned workers);
std::unique_ptr<HostCode> linux_host_code();
// From now on the stacks of that host code end in Python's lines. A null `prefix` ends that.
void follow_python(HostCode& host, const char* prefix);

// Whether it has a handler other than the one that writes out what the program has printed.
bool is_handled_by_program(int signal);

// Null unless `warplab check` has preloaded its library.
Preload* find_preload();

}  // namespace warplab::runtime
