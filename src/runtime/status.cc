#include "runtime/status.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "support/language.h"

namespace warplab::runtime {
namespace {

struct ErrorText {
  int code = 0;
  const char* name = nullptr;
  const char* description = nullptr;
};

#define WARPLAB_ERROR(name, code, description) {code, #name, description},
constexpr auto kRuntimeErrors = std::to_array<ErrorText>({
#include <warplab/abi/errors.def>
});
constexpr auto kDriverErrors = std::to_array<ErrorText>({
#include <warplab/driver/errors.def>
});
#undef WARPLAB_ERROR

constexpr ErrorText kUnknownError{0, "unrecognized error code", "unrecognized error code"};

ErrorText text_of(std::span<const ErrorText> errors, int code, ErrorText unknown = {}) {
  const auto found = std::ranges::find(errors, code, &ErrorText::code);
  return found != errors.end() ? *found : unknown;
}

}  // namespace

Status::Status(cudaError_t error, Reason why)
    : code(error), reason(std::make_shared<const Reason>(std::move(why))) {}

Status explain(cudaError_t code, std::string text, u64 address) {
  return {code, {std::move(text), address}};
}

Status blame_pointer(u64 address, std::string text) {
  return {cudaErrorInvalidValue, {std::move(text), address, true}};
}

cudaError_t as_driver_status(cudaError_t code) {
  if (code == cudaErrorInvalidDeviceFunction) return cudaErrorInvalidResourceHandle;
  return driver_status_name(code) != nullptr ? code : cudaErrorInvalidValue;
}

const char* driver_status_name(int code) { return text_of(kDriverErrors, code).name; }
const char* driver_status_description(int code) { return text_of(kDriverErrors, code).description; }

const char* status_name(const CallKind& call, const Status& status) {
  if (call.driver) return driver_status_name(as_driver_status(status.code));
  const char* own = status.reason ? status.reason->library_status : nullptr;
  return own != nullptr ? own : error_name(status.code);
}

std::string reason_text(const Status& status) {
  if (!status.reason) return error_description(status.code);
  const Reason& reason = *status.reason;
  return reason.about_pointer ? fmt::format("{:#x} {}", reason.address, reason.text) : reason.text;
}

std::string failure_text(const CallKind& call, const Status& status) {
  const std::string_view code = status_name(call, status);
  const std::string reason = reason_text(status);
  return call.role == CallRole::Launch
             ? tr("the kernel was not launched ({}): {}", "核函数未能启动（{}）：{}", code, reason)
             : tr("{} failed ({}): {}", "{} 失败（{}）：{}", call.name, code, reason);
}

const char* error_name(cudaError_t code) {
  return text_of(kRuntimeErrors, code, kUnknownError).name;
}

const char* error_description(cudaError_t code) {
  return text_of(kRuntimeErrors, code, kUnknownError).description;
}

}  // namespace warplab::runtime
