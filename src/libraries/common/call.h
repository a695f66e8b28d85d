#pragma once

#include <map>
#include <string_view>

#include "libraries/common/argument.h"
#include "support/language.h"

namespace warplab::libraries {

// The major version of CUDA that this copy of a library stands in for.
int cuda_major();

// A library's own numbers for the failures that all have.
struct Statuses {
  int invalid;
  int unsupported;
  int not_launched;
  const char* (*name_of)(int status);
};

// A call of a library. The first failure stands, and after one nothing more is queued, so a
// function tests its arguments one after another and ends by returning its Call.
class Call : public runtime::LibraryCall {
 public:
  Call(const char* function, const Statuses& statuses);

  template <class Status>
    requires std::is_enum_v<Status>
  operator Status() const {
    return static_cast<Status>(status_);
  }
  bool failed() const { return status_ != 0; }
  void fail(int status, std::string reason = {});
  void invalid(const char* argument, std::string reason);
  void unsupported(std::string reason) { fail(statuses_.unsupported, std::move(reason)); }

  void at_least(const char* argument, i64 value, i64 least = 0);
  // For an enumeration that counts from 0.
  void choice(const char* argument, int value, int choices);
  // Returns whether all is well so far.
  bool given(const char* argument, const void* pointer);
  template <class T, class Value>
  Call& answer(const char* argument, T* out, Value value) {
    if (given(argument, out)) *out = static_cast<T>(value);
    return *this;
  }
  // One part of `version`, whose minor number counts hundreds, and its major number `major_unit`s.
  Call& answer_property(libraryPropertyType which, int* out, int version, int major_unit);

  // By columns. Tests its leading dimension.
  Argument matrix(const char* argument, Pointer pointer, i64 rows, i64 columns, const char* ld_name,
                  i64 ld);
  Scalar scalar(const char* argument, Pointer pointer, bool on_device);

  cudaError_t submit(cudaStream_t stream, std::function<void(Run&)> body, bool wait = false);

 protected:
  // The argument that was found invalid.
  std::string_view culprit_;

 private:
  const Statuses& statuses_;
  int status_ = 0;
};

// What a program holds by handles, which are never reused, so that a stale one is refused and not
// followed. Use it within a Call.
template <class T>
class Handles {
 public:
  template <class Handle>
  static void create(Call& call, Handle* handle, T object = {}) {
    if (!call.given("handle", handle)) return;
    static std::uintptr_t last = 0;
    // No two kinds share their numbers, unless a handle is only an int.
    const auto kind = std::is_pointer_v<Handle> ? reinterpret_cast<std::uintptr_t>(&last) << 24 : 0;
    const std::uintptr_t number = kind + ++last;
    all().emplace(number, std::move(object));
    *handle = (Handle)number;
  }

  // If there is none, the call fails with `status`, and gets an object that nothing reads.
  template <class Handle>
  static T& find(Call& call, const char* argument, Handle handle, int status) {
    if (const auto found = all().find((std::uintptr_t)handle); found != all().end())
      return found->second;
    call.fail(status, tr("{} was never created, or has been destroyed", "{} 从未创建，或者已被销毁",
                         argument));
    static T& spare = *new T;
    return spare = {};
  }

  template <class Handle>
  static void destroy(Call& call, const char* argument, Handle handle, int status) {
    find(call, argument, handle, status);
    all().erase((std::uintptr_t)handle);
  }

 private:
  // Never destroyed, since programs destroy handles in static destructors.
  static std::map<std::uintptr_t, T>& all() {
    static auto& objects = *new std::map<std::uintptr_t, T>;
    return objects;
  }
};

[[noreturn]] void refuse_missing(const char* function);

}  // namespace warplab::libraries
