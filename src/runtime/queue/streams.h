#pragma once

#include <driver_types.h>

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "runtime/handle.h"
#include "runtime/queue/scheduler.h"
#include "runtime/status.h"

namespace warplab::runtime {

struct Capture;

// A place in a graph that is being captured: the nodes that the next one will follow.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> nodes;
};

using LaunchAttributes = std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue>;

class Stream : public Handled<Stream, cudaStream_t> {
 public:
  using Handled::Handled;

  bool is_blocking() const { return (flags & cudaStreamNonBlocking) == 0; }
  bool capturing() const { return point.capture != nullptr; }

  u64 id = 0;
  bool is_legacy = false;
  unsigned flags = cudaStreamDefault;
  LaunchAttributes attributes;
  TaskPtr last;
  CapturePoint point;

  // The program is given a pointer to these: plain edges, one for each of the point's nodes.
  std::vector<cudaGraphEdgeData> captured_edges;

  // These two keep the host from running far ahead.
  u64 since_checkpoint = 0;
  TaskPtr checkpoint;
};

class Event : public Handled<Event, cudaEvent_t> {
 public:
  using Handled::Handled;

  unsigned flags = cudaEventDefault;
  // The latest record is one of these two, if there has been one.
  TaskPtr marker;
  CapturePoint point;
};

// The order among one device's streams, and the host's waits for them.
class Streams {
 public:
  explicit Streams(Device& device);

  Stream& create(unsigned flags);
  static void destroy(Stream& stream);
  // Understands the three names of default streams. Null if there is no such stream.
  Stream* find(cudaStream_t handle);

  // Queues work on a stream, or adds it to the graph that the stream is capturing.
  Status enqueue(cudaStream_t handle, Work work);
  // What a call that blocks here is sure to have waited for on a GPU.
  enum class Promise : u8 { Nothing, EarlierWork, Everything };
  // The same, and then waits for it, which cannot be captured.
  Status enqueue_and_wait(cudaStream_t handle, Work work, Promise promise = Promise::Everything);
  // For a stream that is not capturing. The work also follows `others`.
  static TaskPtr submit(Stream& stream, Work work, std::span<const TaskPtr> others = {});
  // Waits now and then, so that a queue stays short.
  static void keep_pace(Stream& stream, u64 new_tasks);
  // Fails if using the stream would tie a capture to the legacy stream.
  Outcome<Stream*> use(cudaStream_t handle);

  // What the next work in a stream would follow.
  static std::vector<TaskPtr> predecessors(const Stream& stream);

  // These return a kernel's failure. The first two also print kernels' output.
  Status synchronize(std::span<const TaskPtr> tasks);
  Status synchronize_device();
  Status query(std::span<const TaskPtr> tasks);

  // Takes a step once all that is queued now has finished. Nothing waits for it.
  void after_queued_work(std::function<void(Task&)> step) const;

  // What is queued next on its legacy stream follows what the other device has queued on its own.
  void follow(const Streams& other);

  void reset() { ahead_of_legacy_.clear(); }

 private:
  std::vector<TaskPtr> unsynchronized() const;
  Status learn_of_end(std::span<const TaskPtr> tasks);

  Device& device_;
  std::shared_ptr<Stream> legacy_;
  // By HostThread::id.
  std::map<u64, cudaStream_t> of_threads_;
  // The last task of each blocking stream that has had one since the legacy stream's last.
  std::map<u64, TaskPtr> ahead_of_legacy_;
  // The last task of each stream that has had one since the last device-wide wait.
  std::map<u64, TaskPtr> unsynchronized_;
};

}  // namespace warplab::runtime
