#include "runtime/queue/streams.h"

#include <utility>

#include "runtime/graph/capture.h"
#include "runtime/process.h"

namespace warplab::runtime {

Streams::Streams(Device& device) : device_(device), legacy_(std::make_shared<Stream>(device)) {
  legacy_->is_legacy = true;
  if (device.number != 0) legacy_->id = device.process.scheduler.new_stream();
}

Stream& Streams::create(unsigned flags) {
  const auto stream = std::make_shared<Stream>(device_);
  stream->id = device_.process.scheduler.new_stream();
  stream->flags = flags;
  stream->give_to_program();
  return *stream;
}

void Streams::destroy(Stream& stream) {
  // A tool must still hear that the host waited for the stream's work.
  if (stream.device.process.tools.empty() && stream.last && stream.last->finished()) {
    stream.device.streams.ahead_of_legacy_.erase(stream.id);
    stream.device.streams.unsynchronized_.erase(stream.id);
  }
  stream.destroy();
}

Stream* Streams::find(cudaStream_t handle) {
  Process& process = device_.process;
  const HostThread& thread = process.threads.current();
  if (handle == nullptr)
    handle = thread.call->per_thread_default ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return legacy_.get();
  if (handle != cudaStreamPerThread) return Stream::find(process, handle);
  cudaStream_t& own = of_threads_[thread.id];
  if (Stream::find(process, own) == nullptr) own = create(cudaStreamDefault).handle();
  return Stream::find(process, own);
}

Outcome<Stream*> Streams::use(cudaStream_t handle) {
  Stream* stream = find(handle);
  if (stream == nullptr) return Refusal(cudaErrorInvalidResourceHandle);
  if (stream->is_legacy && device_.process.captures.invalidate_blocking(device_))
    return Refusal(cudaErrorStreamCaptureImplicit);
  if (stream->capturing() && stream->point.capture->invalidated)
    return Refusal(cudaErrorStreamCaptureInvalidated);
  return stream;
}

Status Streams::enqueue(cudaStream_t handle, Work work) {
  const auto used = use(handle);
  if (!used) return used.error();
  Stream& stream = **used;
  if (stream.capturing()) return capture_work(stream, std::move(work));

  submit(stream, std::move(work));
  keep_pace(stream, 1);
  return cudaSuccess;
}

void Streams::keep_pace(Stream& stream, u64 new_tasks) {
  // A GPU's queue also fills at about a thousand launches, and then holds the host back.
  constexpr u64 kQueueDepth = 1024;
  stream.since_checkpoint += new_tasks;
  if (stream.since_checkpoint < kQueueDepth) return;
  stream.since_checkpoint = 0;
  stream.device.process.scheduler.wait(std::exchange(stream.checkpoint, stream.last));
}

Status Streams::enqueue_and_wait(cudaStream_t handle, Work work, Promise promise) {
  const auto stream = use(handle);
  if (!stream) return stream.error();
  if ((*stream)->capturing()) return invalidate(*(*stream)->point.capture);
  std::vector<TaskPtr> known;
  if (promise == Promise::EarlierWork) known = predecessors(**stream);
  const TaskPtr task = submit(**stream, std::move(work));
  if (promise == Promise::Everything) known = {task};
  device_.process.scheduler.wait(task);
  return synchronize(known);
}

TaskPtr Streams::submit(Stream& stream, Work work, std::span<const TaskPtr> others) {
  std::vector<TaskPtr> after = predecessors(stream);
  after.insert(after.end(), others.begin(), others.end());
  Streams& own = stream.device.streams;
  stream.last =
      stream.device.process.scheduler.submit(stream.device, std::move(work), stream.id, after);
  own.unsynchronized_[stream.id] = stream.last;
  if (stream.is_legacy) {
    own.ahead_of_legacy_.clear();
  } else if (stream.is_blocking()) {
    own.ahead_of_legacy_[stream.id] = stream.last;
  }
  return stream.last;
}

std::vector<TaskPtr> Streams::predecessors(const Stream& stream) {
  const Streams& own = stream.device.streams;
  std::vector<TaskPtr> tasks;
  if (stream.last) tasks.push_back(stream.last);
  if (stream.is_legacy) {
    for (const auto& [id, task] : own.ahead_of_legacy_) tasks.push_back(task);
  } else if (stream.is_blocking() && own.legacy_->last) {
    tasks.push_back(own.legacy_->last);
  }
  return tasks;
}

void Streams::follow(const Streams& other) {
  submit(*legacy_, Marker{}, predecessors(*other.legacy_));
}

Status Streams::synchronize(std::span<const TaskPtr> tasks) {
  for (const TaskPtr& task : tasks) device_.process.scheduler.wait(task);
  device_.output.flush();
  for (const TaskPtr& task : tasks) {
    if (task->device != &device_) task->device->output.flush();
  }
  return learn_of_end(tasks);
}

Status Streams::synchronize_device() {
  const std::vector<TaskPtr> tasks = unsynchronized();
  const Status status = synchronize(tasks);
  for (const TaskPtr& task : tasks) {
    // Another host thread may have queued more meanwhile.
    const auto entry = unsynchronized_.find(task->stream);
    if (entry != unsynchronized_.end() && entry->second == task) unsynchronized_.erase(entry);
  }
  return status;
}

Status Streams::query(std::span<const TaskPtr> tasks) {
  if (device_.process.scheduler.seem_finished(tasks)) {
    device_.output.keep_until_exit();
    return learn_of_end(tasks);
  }
  // A program that polls must not keep the runners from the lock, or from a core.
  device_.process.scheduler.give_way();
  return cudaErrorNotReady;
}

void Streams::after_queued_work(std::function<void(Task&)> step) const {
  const std::vector<TaskPtr> tasks = unsynchronized();
  device_.process.scheduler.submit(device_, Control{std::move(step)}, 0, tasks);
}

Status Streams::learn_of_end(std::span<const TaskPtr> tasks) {
  if (!tasks.empty()) device_.process.scheduler.note_wait();
  if (!device_.process.tools.empty()) {
    std::vector<u64> ids;
    for (const TaskPtr& task : tasks) ids.push_back(task->id);
    device_.process.tools.tell(&Tool::host_waited, ids);
  }
  for (const TaskPtr& task : tasks) {
    Device& owner = *task->device;
    if (owner.fault != cudaSuccess) return owner.sticky_error = owner.fault;
  }
  return device_.sticky_error = device_.fault;
}

std::vector<TaskPtr> Streams::unsynchronized() const {
  std::vector<TaskPtr> tasks;
  tasks.reserve(unsynchronized_.size());
  for (const auto& [id, task] : unsynchronized_) tasks.push_back(task);
  return tasks;
}

}  // namespace warplab::runtime
