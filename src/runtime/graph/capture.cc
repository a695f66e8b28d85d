#include "runtime/graph/capture.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "runtime/device.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

bool is_on(const Capture& capture, const Device& device) {
  return &capture.streams.front()->device == &device;
}

bool blocks(const Capture& capture, const Device& device) {
  return std::ranges::any_of(capture.streams, [&](const auto& stream) {
    return stream->is_blocking() && &stream->device == &device;
  });
}

// Whether the work of every other stream leads to where the first one stands.
bool is_joined(const Capture& capture) {
  std::unordered_set<cudaGraphNode_t> reached;
  std::vector<cudaGraphNode_t> frontier = capture.streams.front()->point.nodes;
  while (!frontier.empty()) {
    const Node* node = Node::find(capture.graph->device.process, frontier.back());
    frontier.pop_back();
    if (node == nullptr || !reached.insert(node->handle()).second) continue;
    for (const Node::Edge& edge : node->dependencies) frontier.push_back(edge.from->handle());
  }
  return std::ranges::all_of(capture.streams, [&](const auto& stream) {
    return std::ranges::all_of(stream->point.nodes,
                               [&](auto node) { return reached.contains(node); });
  });
}

Status refuse_during_capture() {
  return explain(
      cudaErrorStreamCaptureUnsupported,
      tr("this call is not allowed while a stream is being captured", "捕获流期间不允许此调用"));
}

}  // namespace

template <class Predicate>
bool Captures::invalidate_if(Predicate predicate) {
  bool any = false;
  for (const auto& capture : open_) {
    if (predicate(*capture)) any = capture->invalidated = true;
  }
  return any;
}

void Captures::close(const std::shared_ptr<Capture>& capture) {
  capture->ended = true;
  for (const auto& stream : std::exchange(capture->streams, {})) stream->point = {};
  std::erase(open_, capture);
}

Status Captures::begin(Stream& stream, std::shared_ptr<Graph> graph,
                       std::span<const cudaGraphNode_t> after, cudaStreamCaptureMode mode) {
  if (static_cast<unsigned>(mode) > cudaStreamCaptureModeRelaxed) return cudaErrorInvalidValue;
  if (stream.is_legacy) {
    return explain(cudaErrorStreamCaptureUnsupported,
                   tr("the default stream cannot be captured; create a stream for it",
                      "默认流不能被捕获；请另建一个流"));
  }
  if (stream.capturing()) return cudaErrorIllegalState;
  const auto capture = std::make_shared<Capture>(Capture{
      ++begun_, std::move(graph), mode, threads_.current().id, {stream.shared_from_this()}});
  open_.push_back(capture);
  stream.point = {capture, {after.begin(), after.end()}};
  return cudaSuccess;
}

Outcome<std::shared_ptr<Graph>> Captures::end(Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.point.capture;
  if (!capture) return Refusal(cudaErrorIllegalState);
  if (capture->streams.front().get() != &stream)
    return Refusal(invalidate(*capture, cudaErrorStreamCaptureUnmatched));
  cudaError_t status = cudaSuccess;
  if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != threads_.current().id) {
    status = cudaErrorStreamCaptureWrongThread;
  } else if (capture->invalidated) {
    status = cudaErrorStreamCaptureInvalidated;
  } else if (!is_joined(*capture)) {
    status = cudaErrorStreamCaptureUnjoined;
  }
  close(capture);
  // Events still point to the capture, but must not keep its graph.
  auto graph = std::move(capture->graph);
  if (status != cudaSuccess) return Refusal(status);
  return graph;
}

void Captures::abandon(Stream& stream) {
  if (const auto capture = stream.point.capture;
      capture && capture->streams.front().get() == &stream)
    close(capture);
}

void Captures::abandon_all(const Device& device) {
  for (const auto& capture : std::vector(open_)) {
    if (is_on(*capture, device)) close(capture);
  }
}

Status capture_action(Stream& stream, Action action) {
  Capture& capture = *stream.point.capture;
  const Node* node = capture.graph->add(std::move(action), stream.point.nodes);
  if (node == nullptr) return invalidate(capture, cudaErrorInvalidValue);
  stream.point.nodes = {node->handle()};
  return cudaSuccess;
}

Status capture_work(Stream& stream, Work work) {
  const auto* call = std::get_if<HostCall>(&work);
  if (call != nullptr && call->callback != nullptr) return invalidate(*stream.point.capture);
  return capture_action(stream, action_of(std::move(work)));
}

Status join_capture(Stream& stream, const CapturePoint& point) {
  Capture& capture = *point.capture;
  if (capture.ended) return cudaErrorInvalidValue;
  if (capture.invalidated) return cudaErrorStreamCaptureInvalidated;
  if (stream.is_legacy) return invalidate(capture, cudaErrorStreamCaptureImplicit);
  if (!stream.capturing()) {
    stream.point.capture = point.capture;
    capture.streams.push_back(stream.shared_from_this());
  } else if (stream.point.capture != point.capture) {
    invalidate(*stream.point.capture);
    return invalidate(capture, cudaErrorStreamCaptureMerge);
  }
  add_capture_dependencies(stream, point.nodes);
  return cudaSuccess;
}

void add_capture_dependencies(Stream& stream, std::span<const cudaGraphNode_t> nodes) {
  for (cudaGraphNode_t node : nodes) {
    if (std::ranges::count(stream.point.nodes, node) == 0) stream.point.nodes.push_back(node);
  }
}

Status invalidate(Capture& capture, cudaError_t status) {
  capture.invalidated = true;
  return status == cudaErrorStreamCaptureUnsupported ? refuse_during_capture() : status;
}

bool Captures::occupy_this_thread(const Device& device) const {
  const HostThread& thread = threads_.current();
  return thread.capture_mode != cudaStreamCaptureModeRelaxed &&
         std::ranges::any_of(open_, [&](const auto& capture) {
           return capture->thread == thread.id && capture->mode != cudaStreamCaptureModeRelaxed &&
                  !capture->invalidated && is_on(*capture, device);
         });
}

bool Captures::invalidate_blocking(const Device& device) {
  return invalidate_if([&](const Capture& capture) { return blocks(capture, device); });
}

bool Captures::any_blocking(const Device& device) const {
  return std::ranges::any_of(open_, [&](const auto& capture) { return blocks(*capture, device); });
}

Status Captures::check_unsafe_call() {
  const cudaStreamCaptureMode ours = threads_.current().capture_mode;
  const auto forbids = [&](const Capture& capture) {
    if (ours == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed)
      return false;
    return capture.thread == threads_.current().id ||
           (ours == cudaStreamCaptureModeGlobal && capture.mode == cudaStreamCaptureModeGlobal);
  };
  return invalidate_if(forbids) ? refuse_during_capture() : cudaSuccess;
}

Status Captures::check_device_wide_wait(const Device& device) {
  return invalidate_if([&](const Capture& capture) { return is_on(capture, device); })
             ? refuse_during_capture()
             : cudaSuccess;
}

}  // namespace warplab::runtime
