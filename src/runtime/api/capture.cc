#include <algorithm>
#include <span>
#include <utility>

#include "runtime/api/call.h"
#include "runtime/graph/capture.h"

namespace warplab::runtime {
namespace {

bool are_nodes_of(const Graph& graph, const cudaGraphNode_t* nodes, size_t count) {
  return count == 0 ||
         (nodes != nullptr && std::ranges::all_of(std::span(nodes, count), [&](auto node) {
            return graph.find_node(node) != nullptr;
          }));
}

}  // namespace

Status Call::cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  Stream* found = device_.streams.find(stream);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  return process_.captures.begin(*found, std::make_shared<Graph>(device_), {}, mode);
}

Status Call::cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies,
                                           const cudaGraphEdgeData* /*edge_data*/, size_t count,
                                           cudaStreamCaptureMode mode) {
  Stream* found = device_.streams.find(stream);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  Graph* target = Graph::find(process_, graph);
  if (target == nullptr || !are_nodes_of(*target, dependencies, count))
    return cudaErrorInvalidValue;
  return process_.captures.begin(*found, target->shared_from_this(), {dependencies, count}, mode);
}

Status Call::cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  Stream* found = device_.streams.find(stream);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  answer_if_wanted(graph, nullptr);
  const auto captured = process_.captures.end(*found);
  if (!captured) return captured.error();
  // A graph that was captured into already has an owner.
  if (graph != nullptr)
    *graph = captured->use_count() == 1 ? (*captured)->give_to_program() : (*captured)->handle();
  return cudaSuccess;
}

Status Call::cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status, nullptr, nullptr, nullptr, nullptr, nullptr);
}

Status Call::cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                      unsigned long long* id, cudaGraph_t* graph,
                                      const cudaGraphNode_t** dependencies,
                                      const cudaGraphEdgeData** edge_data, size_t* count) {
  Stream* found = device_.streams.find(stream);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  if (found->is_legacy && process_.captures.any_blocking(device_))
    return cudaErrorStreamCaptureImplicit;
  if (!found->capturing()) return answer(status, cudaStreamCaptureStatusNone);
  const CapturePoint& point = found->point;
  if (point.capture->invalidated) return answer(status, cudaStreamCaptureStatusInvalidated);
  found->captured_edges.resize(point.nodes.size());
  answer_if_wanted(id, point.capture->id);
  answer_if_wanted(graph, point.capture->graph->handle());
  answer_if_wanted(dependencies, point.nodes.data());
  answer_if_wanted(edge_data, found->captured_edges.data());
  answer_if_wanted(count, point.nodes.size());
  return answer(status, cudaStreamCaptureStatusActive);
}

Status Call::cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                 const cudaGraphEdgeData* /*edge_data*/,
                                                 size_t count, unsigned int flags) {
  const auto used = device_.streams.use(stream);
  if (!used) return used.error();
  Stream& found = **used;
  if (!found.capturing()) return cudaErrorIllegalState;
  if (flags > cudaStreamSetCaptureDependencies ||
      !are_nodes_of(*found.point.capture->graph, dependencies, count))
    return cudaErrorInvalidValue;
  // They may be the very array that cudaStreamGetCaptureInfo gave out.
  const std::vector<cudaGraphNode_t> nodes(dependencies, dependencies + count);
  if (flags == cudaStreamSetCaptureDependencies) found.point.nodes.clear();
  add_capture_dependencies(found, nodes);
  return cudaSuccess;
}

Status Call::cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  if (mode == nullptr || static_cast<unsigned>(*mode) > cudaStreamCaptureModeRelaxed)
    return cudaErrorInvalidValue;
  std::swap(*mode, thread_.capture_mode);
  return cudaSuccess;
}

}  // namespace warplab::runtime
