#include "libraries/common/call.h"

#include <algorithm>

namespace warplab::libraries {

Call::Call(const char* function, const Statuses& statuses)
    : LibraryCall(function), statuses_(statuses) {
  // Each shared library has its own copy of the setting.
  set_language(speaks_chinese() ? Language::Chinese : Language::English);
}

void Call::fail(int status, std::string reason) {
  if (failed()) return;
  status_ = status;
  note_failure(statuses_.name_of(status), std::move(reason));
}

void Call::invalid(const char* argument, std::string reason) {
  if (!failed()) culprit_ = argument;
  fail(statuses_.invalid, std::move(reason));
}

void Call::at_least(const char* argument, i64 value, i64 least) {
  if (value >= least) return;
  invalid(argument, tr("{} is {}, and must be at least {}", "{} 为 {}，而它至少应为 {}", argument,
                       value, least));
}

void Call::choice(const char* argument, int value, int choices) {
  if (value >= 0 && value < choices) return;
  invalid(argument, tr("{} is {}, which is none of the values that it may have here",
                       "{} 为 {}，这不是它在这里可以取的值", argument, value));
}

bool Call::given(const char* argument, const void* pointer) {
  if (pointer == nullptr) fail(statuses_.invalid, tr("{} is null", "{} 为空", argument));
  return !failed();
}

Call& Call::answer_property(libraryPropertyType which, int* out, int version, int major_unit) {
  choice("type", which, 3);
  const int parts[] = {version / major_unit, version % major_unit / 100, version % 100};
  return failed() ? *this : answer("value", out, parts[which]);
}

Argument Call::matrix(const char* argument, Pointer pointer, i64 rows, i64 columns,
                      const char* ld_name, i64 ld) {
  if (ld < std::max<i64>(rows, 1)) {
    invalid(ld_name,
            tr("{0} is {1}, but {2} is stored as {4} columns of {3} elements, so it must be "
               "at least {5}",
               "{0} 为 {1}，而 {2} 存放为 {4} 列、每列 {3} 个元素，因此它至少应为 {5}", ld_name, ld,
               argument, rows, columns, std::max<i64>(rows, 1)));
  }
  return {argument, pointer, rows, columns, 1, ld, ld_name};
}

Scalar Call::scalar(const char* argument, Pointer pointer, bool on_device) {
  if (on_device) return {argument, pointer};
  // The host then faults, as it does in NVIDIA's library.
  if (!failed() && is_device_only(pointer.address)) {
    warn(tr("{} reads {} on the host, unless the pointer mode is set to the device's",
            "除非把指针模式设为设备，{} 会在主机上读取 {}", name(), argument));
  }
  return given(argument, pointer.address) ? pointer.host_view().get() : 0;
}

cudaError_t Call::submit(cudaStream_t stream, std::function<void(Run&)> body, bool wait) {
  if (failed()) return cudaSuccess;
  const cudaError_t error = enqueue(stream, std::move(body), wait);
  if (error != cudaSuccess && !wait) fail(statuses_.not_launched);
  return error;
}

void refuse_missing(const char* function) { runtime::LibraryCall(function).refuse(); }

}  // namespace warplab::libraries
