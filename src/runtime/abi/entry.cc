#include "runtime/abi/entry.h"

#include <string_view>
#include <utility>

#include "runtime/context.h"
#include "runtime/messages.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

thread_local bool in_call = false;

bool reads_last_error(std::string_view name) {
  return name == "cudaGetLastError" || name == "cudaPeekAtLastError";
}

void warn(std::string_view name, cudaError_t status, const std::string& reason) {
  say_once(report::Severity::Warning,
           name.contains("Launch") && name.contains("Kernel")
               ? tr("the kernel was not launched ({}): {}", "核函数未能启动（{}）：{}",
                    error_name(status), reason)
               : tr("{} failed ({}): {}", "{} 失败（{}）：{}", name, error_name(status), reason));
}

}  // namespace

Call::Call(const CallKind& kind) : kind_(kind), lock_(context().mutex) {
  in_call = true;
  ThreadState& thread = this_thread();
  thread.per_thread_default = kind.per_thread_default;
  if (!thread.in_host_function && !std::exchange(thread.counted, true))
    context().scheduler.note_host_thread();
  if (context().tool) context().tool->call_began(kind.name);
}

Call::~Call() { in_call = false; }

bool Call::interrupted() { return in_call; }

cudaError_t Call::refusal() const {
  if (!kind_.needs_device) return cudaSuccess;
  WARPLAB_PROPAGATE(check_outside_host_function());
  return context().sticky_error;
}

cudaError_t Call::end(cudaError_t status) const {
  Context& device = context();
  const bool failed =
      status != cudaSuccess && status != cudaErrorNotReady && !reads_last_error(kind_.name);
  if (!failed && !device.tool) return status;

  const Explanation explanation = take_explanation();
  if (failed) this_thread().last_error = status;
  if (failed && !explanation.reason.empty() && !(device.tool && device.tool->reports_errors())) {
    warn(kind_.name, status, explanation.reason);
  }
  if (device.tool) {
    if (!this_thread().in_host_function) device.scheduler.settle();
    device.tool->call_ended({kind_.name, status, explanation.reason, explanation.address,
                             status != cudaSuccess && status == device.sticky_error});
  }
  return status;
}

}  // namespace warplab::runtime
