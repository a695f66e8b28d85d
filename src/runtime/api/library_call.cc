#include "runtime/library_call.h"

#include "runtime/api/call.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

// A base, so that it is there before the Call that refers to it.
struct KindOfLibraryCall {
  CallKind kind;
};

}  // namespace

struct LibraryCall::State : KindOfLibraryCall, Call {
  State(Process& process, const char* name)
      : KindOfLibraryCall{{.name = name,
                           .role = CallRole::Library,
                           .needs_device = false,
                           .version = process.runtime_version}},
        Call(process, kind) {}

  Status outcome() { return status; }
  Status readiness() const {
    WARPLAB_PROPAGATE(check_outside_host_function());
    return device_.sticky_error;
  }
  Device& device() const { return device_; }

  Status status;
};

LibraryCall::LibraryCall(const char* name)
    : state_(std::make_unique<State>(process_of_program(), name)) {}

LibraryCall::~LibraryCall() { state_->run(&State::outcome); }

const char* LibraryCall::name() const { return state_->kind.name; }
const gpu::Gpu& LibraryCall::card() const { return state_->device().gpu; }
bool LibraryCall::has_matrix_kernels() const {
  return state_->device().program.has_matrix_kernels();
}
bool LibraryCall::speaks_chinese() const { return language() == Language::Chinese; }
bool LibraryCall::device_failed() const { return state_->device().sticky_error != cudaSuccess; }

bool LibraryCall::is_cuda_memory(const void* pointer) const {
  return state_->device().process.memory.is_reserved(address_of(pointer));
}

bool LibraryCall::is_device_only(const void* pointer) const {
  const auto buffer = state_->device().process.memory.find(address_of(pointer));
  return buffer && !buffer->host_visible();
}

cudaError_t LibraryCall::enqueue(cudaStream_t stream, std::function<void(LibraryRun&)> body,
                                 bool wait) {
  Status& status = state_->status = state_->readiness();
  if (status != cudaSuccess) return status.code;
  Streams& streams = state_->device().streams;
  LibraryWork work{name(), std::move(body)};
  status = wait ? streams.enqueue_and_wait(stream, std::move(work))
                : streams.enqueue(stream, std::move(work));
  return status.code;
}

bool LibraryCall::wait_for_device() {
  return state_->readiness() == cudaSuccess &&
         state_->device().streams.synchronize_device() == cudaSuccess;
}

cudaError_t LibraryCall::copy(const cudaPitchedPtr& to, const cudaPitchedPtr& from,
                              cudaMemcpyKind kind, std::optional<cudaStream_t> stream) {
  Status& status = state_->status = state_->readiness();
  if (status != cudaSuccess) return status.code;
  state_->kind.role = CallRole::Transfer;
  status = stream ? state_->cudaMemcpy2DAsync(to.ptr, to.pitch, from.ptr, from.pitch, to.xsize,
                                              to.ysize, kind, *stream)
                  : state_->cudaMemcpy2D(to.ptr, to.pitch, from.ptr, from.pitch, to.xsize, to.ysize,
                                         kind);
  return status.code;
}

void LibraryCall::note_failure(const char* status, std::string reason) {
  Status& own = state_->status;
  Reason told = own.reason ? *own.reason : Reason{error_description(own.code)};
  if (!reason.empty()) told = {std::move(reason)};
  told.library_status = status;
  own = {own == cudaSuccess ? cudaErrorInvalidValue : own.code, std::move(told)};
}

void LibraryCall::warn(std::string text) {
  state_->device().process.say_once(report::Severity::Warning, std::move(text));
}

void LibraryCall::refuse(const std::string& what) {
  const std::string call = what.empty() ? name() : tr("{} with {}", "{}（使用{}）", name(), what);
  state_->device().process.end_as_unsupported(
      tr("the program calls {}, which warplab does not support",
         "程序调用了 {}，而 warplab 不支持该调用", call));
}

}  // namespace warplab::runtime
