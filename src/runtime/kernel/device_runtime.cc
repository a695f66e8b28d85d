#include "runtime/kernel/device_runtime.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "runtime/memory/transfer.h"
#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {

const exec::ExternalFunction* DeviceRuntime::find(std::string_view name) {
  if (const auto known = bound_.find(name); known != bound_.end()) return &known->second;
  constexpr std::string_view kPrefix = "__cudaCDP2";
  std::string_view stem = name;
  if (stem.starts_with(kPrefix)) stem.remove_prefix(kPrefix.size());
  const auto entry = entries().find(stem.substr(0, stem.find("_ptsz")));
  if (entry == entries().end()) return nullptr;
  const auto function = [this, entry](exec::Caller& caller, std::span<const u64> arguments) {
    return invoke(entry->second, caller, arguments);
  };
  return &bound_.emplace(name, function).first->second;
}

void DeviceRuntime::finish() {
  for (const auto& [address, unused] : pending_) device_.process.memory.free(*unused.parameters);
  children_.queue_tail_launches();
}

u64 DeviceRuntime::invoke(const Entry& entry, exec::Caller& caller,
                          std::span<const u64> arguments) {
  if (arguments.size() < entry.argument_words) {
    caller.fail(
        exec::FaultKind::InvalidFunction,
        tr("a runtime function is called with too few arguments", "调用运行时函数时参数不足"));
    return 0;
  }
  Call call{*this, device_, children_, caller};
  u64 result = 0;
  {
    const std::lock_guard lock(device_.process.threads);
    result = entry.body(call, arguments.data());
    if (entry.returns_status && result != cudaSuccess)
      call.thread().last_error = static_cast<cudaError_t>(result);
  }
  if (!call.result.empty()) caller.write(call.result_address, call.result);
  return result;
}

DeviceRuntime::Thread& DeviceRuntime::Call::thread() const {
  return runtime.threads_[{block(), runtime.launch_.config.block.index_of(caller.thread())}];
}

u64 DeviceRuntime::Call::block() const {
  return runtime.launch_.config.grid.index_of(caller.block());
}

Function* DeviceRuntime::function_at(u64 address) const {
  Function* function = launch_.function->module().function_at(address);
  return function != nullptr && function->load() == cudaSuccess ? function : nullptr;
}

u64 DeviceRuntime::parameter_buffer(u64 size, u64 kernel, const LaunchRequest& request) {
  const auto buffer = device_.process.memory.allocate(device_.number, AllocationKind::Internal,
                                                      std::max<u64>(size, 1));
  if (!buffer) return 0;
  pending_[buffer->address] = {buffer, kernel, request};
  return buffer->address;
}

cudaError_t DeviceRuntime::Call::launch(u64 buffer, u64 stream) const {
  auto node = runtime.pending_.extract(buffer);
  if (node.empty()) return cudaErrorInvalidValue;
  PendingLaunch& pending = node.mapped();
  pending.request.from_device = true;
  Function* function = runtime.function_at(pending.kernel);
  auto planned = function != nullptr ? plan_launch(*function, pending.request)
                                     : Refusal(cudaErrorInvalidDeviceFunction);
  if (planned) {
    auto& parameters = planned->config.parameters;
    std::copy_n(pending.parameters->bytes,
                std::min<u64>(parameters.size(), pending.parameters->size), parameters.begin());
  }
  device.process.memory.free(*pending.parameters);
  if (planned && !children.admit(*planned, stream, thread().launches++)) {
    device.process.say_once(
        report::Severity::Warning,
        tr("kernel {} was not launched (cudaErrorLaunchPendingCountExceeded): {} launches from "
           "kernels are pending; raise cudaLimitDevRuntimePendingLaunchCount with "
           "cudaDeviceSetLimit",
           "核函数 {} 未能启动（cudaErrorLaunchPendingCountExceeded）：已有 {} "
           "个由核函数发起的启动在等待；"
           "请用 cudaDeviceSetLimit 提高 cudaLimitDevRuntimePendingLaunchCount",
           planned->kernel->name, device.options.pending_launches));
    return cudaErrorLaunchPendingCountExceeded;
  }
  return planned ? children.enqueue(block(), stream, std::move(*planned)) : planned.error().code;
}

cudaError_t DeviceRuntime::Call::copy(const cudaMemcpy3DParms& request, u64 stream) const {
  auto planned = plan_copy(device, request, Requester::Kernel);
  if (!planned) return planned.error().code;
  if (planned->extent.bytes() == 0) return cudaSuccess;
  if (planned->to.pageable() || planned->from.pageable()) return cudaErrorInvalidValue;
  return children.enqueue(block(), stream, std::move(*planned));
}

cudaError_t DeviceRuntime::Call::fill(const cudaPitchedPtr& to, cudaExtent extent, u8 value,
                                      u64 stream) const {
  auto planned = plan_fill(device, to, extent, value, 1, Requester::Kernel);
  return planned ? children.enqueue(block(), stream, std::move(*planned)) : planned.error().code;
}

}  // namespace warplab::runtime
