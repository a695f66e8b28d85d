#include "runtime/device.h"

#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

void unload_modules(DriverContext& context) {
  Process& process = context.device.process;
  for (cudaLibrary_t handle : std::exchange(context.modules, {})) {
    if (Module* module = Module::find(process, handle)) process.unload_module(*module);
  }
}

}  // namespace

void Device::reset() {
  process.captures.abandon_all(*this);
  streams.synchronize_device();
  unload_modules(*primary_context);
  primary_context->used_by_runtime = false;
  process.handles.destroy_all(*this);
  pools.reset();
  textures.clear();
  streams.reset();
  process.memory.free_all_but_variables(number);
  for (const Device& other : process.devices) {
    process.memory.set_peer_access(number, other.number, false);
    process.memory.set_peer_access(other.number, number, false);
  }
  program.reset();
  options = {};
  fault = sticky_error = cudaSuccess;
}

Status Device::not_on(const Device& other, const std::string& what) const {
  return {cudaErrorInvalidResourceHandle,
          {.text = tr("{} belongs to device {}, and is used on device {}",
                      "{}属于设备 {}，却被用在设备 {} 上", what, number, other.number),
           .wrong_device = true}};
}

void DriverContext::clear() {
  Process& process = device.process;
  used_by_runtime = false;
  device.streams.synchronize_device();
  unload_modules(*this);
  const u32 others = is_primary()
                         ? device.created_contexts
                         : device.created_contexts - (device.primary_context->is_active() ? 0 : 1);
  if (others == 0) return device.reset();
  process.handles.destroy_all(device, number_);
  process.memory.free_all_but_variables(device.number, number_);
}

}  // namespace warplab::runtime
