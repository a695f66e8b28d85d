#pragma once

#include <driver_types.h>

#include <memory>
#include <span>
#include <vector>

#include "runtime/graph/graph.h"
#include "runtime/queue/streams.h"

namespace warplab::runtime {

// Streams that record into a graph instead of running.
struct Capture {
  u64 id = 0;
  std::shared_ptr<Graph> graph;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  // The HostThread that began it.
  u64 thread = 0;
  // The first began it; the others joined by waiting for its events.
  std::vector<std::shared_ptr<Stream>> streams;
  bool invalidated = false;
  bool ended = false;
};

// The captures that are open, on any device.
class Captures {
 public:
  explicit Captures(Threads& threads) : threads_(threads) {}

  Status begin(Stream& stream, std::shared_ptr<Graph> graph, std::span<const cudaGraphNode_t> after,
               cudaStreamCaptureMode mode);
  Outcome<std::shared_ptr<Graph>> end(Stream& stream);
  // Ends the stream's capture, if it has one, whatever its state.
  void abandon(Stream& stream);
  void abandon_all(const Device& device);

  // Whether this thread has begun one on the device, in a mode that expects it to do nothing else.
  bool occupy_this_thread(const Device& device) const;
  // The legacy stream is about to be used. Returns whether any capture was in its way.
  bool invalidate_blocking(const Device& device);
  bool any_blocking(const Device& device) const;
  // Fails, ruining captures, if one forbids this thread calls like cudaMalloc.
  Status check_unsafe_call();
  // Fails, ruining every capture on the device, if there is any.
  Status check_device_wide_wait(const Device& device);

 private:
  template <class Predicate>
  bool invalidate_if(Predicate predicate);
  void close(const std::shared_ptr<Capture>& capture);

  Threads& threads_;
  u64 begun_ = 0;
  std::vector<std::shared_ptr<Capture>> open_;
};

Status capture_action(Stream& stream, Action action);
Status capture_work(Stream& stream, Work work);
// Makes a stream follow an event that was recorded in a capture.
Status join_capture(Stream& stream, const CapturePoint& point);
void add_capture_dependencies(Stream& stream, std::span<const cudaGraphNode_t> nodes);

// Returns the status of the call that ruined it.
Status invalidate(Capture& capture, cudaError_t status = cudaErrorStreamCaptureUnsupported);

}  // namespace warplab::runtime
