// The exports of libcuda.so.1 that warplab has.
#include "runtime/abi/entry.h"
#include "runtime/driver/driver_call.h"

namespace warplab::runtime {

using Api = DriverCall;

// The symbol of that name is an older function.
#undef cuGraphInstantiate

#define DRIVER_EXPORT(symbol, name, per_thread_default, needs, body, ...)                        \
  WARPLAB_EXPORT_AS(symbol, Api::body, #name, WARPLAB_ROLE(__VA_ARGS__),                         \
                    DriverNeeds::needs >= DriverNeeds::Device, per_thread_default, CUDA_VERSION, \
                    DriverNeeds::needs)
#define DRIVER(name, version, ...) DRIVER_EXPORT(name##version, name, false, __VA_ARGS__)
#define DRIVER_BOTH(name, version, ...) \
  DRIVER(name, version, __VA_ARGS__) DRIVER(name, , __VA_ARGS__)
#define DRIVER_STREAM(name, version, ending, ...) \
  DRIVER(name, version, __VA_ARGS__)              \
  DRIVER_EXPORT(name##version##ending, name, true, __VA_ARGS__)
#include "runtime/abi/driver_calls.def"

}  // namespace warplab::runtime
