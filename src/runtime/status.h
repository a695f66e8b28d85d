#pragma once

#include <driver_types.h>

#include <cstdint>
#include <expected>
#include <memory>
#include <string>

#include "runtime/host_thread.h"

namespace warplab::runtime {

// Why a call failed, where the runtime can say more than its code does.
struct Reason {
  // In the user's language. If `about_pointer`, it follows the name of the pointer.
  std::string text;
  // The pointer at fault, or 0.
  u64 address = 0;
  bool about_pointer = false;
  // What a library's call returns in place of the runtime's code: "CUBLAS_STATUS_INVALID_VALUE".
  const char* library_status = nullptr;
  // It is about a stream, an event or a kernel of another device.
  bool wrong_device = false;
};

struct Status {
  Status(cudaError_t error = cudaSuccess) : code(error) {}
  Status(cudaError_t error, Reason why);

  bool operator==(cudaError_t other) const { return code == other; }
  bool is_failure() const { return code != cudaSuccess && code != cudaErrorNotReady; }

  cudaError_t code;
  std::shared_ptr<const Reason> reason;
};

// A value, or the status that the program gets instead.
template <class T>
using Outcome = std::expected<T, Status>;
using Refusal = std::unexpected<Status>;

Status explain(cudaError_t code, std::string text, u64 address = 0);
// `text` says what is wrong with the pointer, as in "is not a live allocation".
Status blame_pointer(u64 address, std::string text);

// The name of what the program gets.
const char* status_name(const CallKind& call, const Status& status);

// The driver API numbers most statuses as the runtime does, and has no use for the rest.
cudaError_t as_driver_status(cudaError_t code);
// Null if the driver has no such status.
const char* driver_status_name(int code);
const char* driver_status_description(int code);
// The reason, or else what the code means: alone, and after the call and the code.
std::string reason_text(const Status& status);
std::string failure_text(const CallKind& call, const Status& status);

[[gnu::visibility("default")]] const char* error_name(cudaError_t code);
[[gnu::visibility("default")]] const char* error_description(cudaError_t code);

// What the program points to, which it must.
template <class T>
Outcome<T> required(const T* argument) {
  if (argument == nullptr) return Refusal(cudaErrorInvalidValue);
  return *argument;
}

// Hands a result to the program.
template <class T, class Value>
Status answer(T* out, const Value& value) {
  if (out == nullptr) return cudaErrorInvalidValue;
  *out = static_cast<T>(value);
  return cudaSuccess;
}

// The same, for a result that the program may decline with a null pointer.
template <class T, class Value>
void answer_if_wanted(T* out, const Value& value) {
  if (out != nullptr) *out = static_cast<T>(value);
}

inline u64 address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline void* pointer_to(u64 address) { return reinterpret_cast<void*>(address); }

}  // namespace warplab::runtime

// Returns a failed status from the enclosing function.
#define WARPLAB_PROPAGATE(...)                                               \
  do {                                                                       \
    if (Status failed = (__VA_ARGS__); failed != cudaSuccess) return failed; \
  } while (false)
