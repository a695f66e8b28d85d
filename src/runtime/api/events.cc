#include <utility>

#include "runtime/api/call.h"
#include "runtime/graph/capture.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

// The task that the host waits for, if the event has been recorded.
Outcome<std::vector<TaskPtr>> outstanding(Device& device, cudaEvent_t handle) {
  const Event* event = Event::find(device.process, handle);
  if (event == nullptr) return Refusal(cudaErrorInvalidResourceHandle);
  if (const auto& capture = event->point.capture) {
    return Refusal(capture->ended ? cudaErrorInvalidValue
                                  : invalidate(*capture, cudaErrorCapturedEvent));
  }
  if (const Status status = device.process.captures.check_unsafe_call(); status != cudaSuccess)
    return Refusal(status);
  return event->marker ? std::vector{event->marker} : std::vector<TaskPtr>{};
}

void note_cpu_time(Device& device) {
  if (std::exchange(device.process.cpu_time_explained, true)) return;
  device.process.say(report::Severity::Note,
                     tr("CUDA events here measure this CPU running the simulation, not a "
                        "GPU; `warplab profile` models a GPU's time",
                        "这里的 CUDA 事件测得的是本机 CPU 运行模拟的时间，而不是 GPU "
                        "时间；`warplab profile` 可给出 GPU 时间的模型估计"));
}

}  // namespace

Status Call::cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

Status Call::cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags) {
  constexpr unsigned kKnown =
      cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
  const bool shared_and_timed =
      (flags & (cudaEventInterprocess | cudaEventDisableTiming)) == cudaEventInterprocess;
  if (event == nullptr || (flags & ~kKnown) != 0 || shared_and_timed) return cudaErrorInvalidValue;
  const auto created = std::make_shared<Event>(device_);
  created->flags = flags;
  return answer(event, created->give_to_program());
}

Status Call::cudaEventDestroy(cudaEvent_t event) {
  return destroy_handle<Event>(event, cudaErrorInvalidResourceHandle);
}

Status Call::cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

Status Call::cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags) {
  Event* found = Event::find(process_, event);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  if (flags > cudaEventRecordExternal) return cudaErrorInvalidValue;
  const auto queue = device_.streams.use(stream);
  if (!queue) return queue.error();
  if (&found->device != &(*queue)->device)
    return found->device.not_on((*queue)->device, tr("the event", "该事件"));
  if (flags == cudaEventRecordExternal) {
    if (!(*queue)->capturing()) return cudaErrorIllegalState;
    return capture_action(
        **queue, {.type = cudaGraphNodeTypeEventRecord, .event = found->shared_from_this()});
  }
  found->point = (*queue)->point;
  found->marker = (*queue)->capturing() ? nullptr : Streams::submit(**queue, Marker{});
  return cudaSuccess;
}

Status Call::cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
  Event* found = Event::find(process_, event);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  if (flags > cudaEventWaitExternal) return cudaErrorInvalidValue;
  const auto queue = device_.streams.use(stream);
  if (!queue) return queue.error();
  if (flags == cudaEventWaitExternal) {
    if (!(*queue)->capturing()) return cudaErrorIllegalState;
    return capture_action(**queue,
                          {.type = cudaGraphNodeTypeWaitEvent, .event = found->shared_from_this()});
  }
  if (found->point.capture) return join_capture(**queue, found->point);
  if (!found->marker) return cudaSuccess;
  if ((*queue)->capturing())
    return invalidate(*(*queue)->point.capture, cudaErrorStreamCaptureIsolation);
  Streams::submit(**queue, Marker{}, {&found->marker, 1});
  return cudaSuccess;
}

Status Call::cudaEventSynchronize(cudaEvent_t event) {
  const auto tasks = outstanding(device_, event);
  return tasks ? device_.streams.synchronize(*tasks) : tasks.error();
}

Status Call::cudaEventQuery(cudaEvent_t event) {
  const auto tasks = outstanding(device_, event);
  return tasks ? device_.streams.query(*tasks) : tasks.error();
}

Status Call::cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (milliseconds == nullptr) return cudaErrorInvalidValue;
  std::vector<TaskPtr> markers;
  for (cudaEvent_t handle : {start, end}) {
    const auto tasks = outstanding(device_, handle);
    if (!tasks) return tasks.error();
    if (tasks->empty() || (Event::find(process_, handle)->flags & cudaEventDisableTiming) != 0)
      return cudaErrorInvalidResourceHandle;
    markers.push_back(tasks->front());
  }
  if (markers[0]->device != markers[1]->device) {
    return markers[0]->device->not_on(*markers[1]->device, tr("the first event", "第一个事件"));
  }
  const Status status = device_.streams.query(markers);
  if (status == cudaErrorNotReady) {
    return explain(
        cudaErrorNotReady,
        tr("the events have not happened yet, and this call does not wait; first call "
           "cudaEventSynchronize on the later one",
           "事件尚未发生，而这个调用不会等待；请先对后一个事件调用 cudaEventSynchronize"));
  }
  WARPLAB_PROPAGATE(status);
  if (markers[1]->cpu_time) note_cpu_time(device_);
  const auto nanoseconds = static_cast<i64>(markers[1]->nanoseconds - markers[0]->nanoseconds);
  return answer(milliseconds, static_cast<double>(nanoseconds) / 1e6);
}

}  // namespace warplab::runtime
