#include "runtime/api/call.h"
#include "runtime/graph/capture.h"
#include "runtime/graph/executable.h"

namespace warplab::runtime {
namespace {

Node* find_switchable(Device& device, cudaGraphExec_t executable, cudaGraphNode_t node) {
  const Executable* found = Executable::find(device.process, executable);
  Node* copy = found != nullptr ? found->graph->copy_of(node) : nullptr;
  return copy != nullptr && copy->action.type <= cudaGraphNodeTypeMemset ? copy : nullptr;
}

}  // namespace

Status Call::cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                  unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

Status Call::cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           unsigned long long flags) {
  if ((flags & cudaGraphInstantiateFlagUpload) != 0) return cudaErrorInvalidValue;
  cudaGraphInstantiateParams params{flags};
  return cudaGraphInstantiateWithParams(executable, graph, &params);
}

Status Call::cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                            cudaGraphInstantiateParams* params) {
  constexpr u64 kKnown = cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
                         cudaGraphInstantiateFlagDeviceLaunch |
                         cudaGraphInstantiateFlagUseNodePriority;
  Graph* source = Graph::find(process_, graph);
  if (executable == nullptr || source == nullptr || params == nullptr ||
      (params->flags & ~kKnown) != 0)
    return cudaErrorInvalidValue;
  if (Executable::find(process_, source->instance) != nullptr && source->has_memory_nodes()) {
    return explain(
        cudaErrorNotSupported,
        tr("a graph that allocates or frees memory can have only one executable at a time",
           "分配或释放内存的图同一时间只能有一个可执行实例"));
  }
  const bool valid = Executable::is_valid(*source);
  params->errNode_out = nullptr;
  params->result_out = valid ? cudaGraphInstantiateSuccess : cudaGraphInstantiateInvalidStructure;
  if (!valid) return cudaErrorInvalidValue;
  const u64 kept_flags = params->flags & ~u64{cudaGraphInstantiateFlagUpload};
  source->instance = std::make_shared<Executable>(device_, *source, kept_flags)->give_to_program();
  return answer(executable, source->instance);
}

Status Call::cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return destroy_handle<Executable>(executable, cudaErrorInvalidValue);
}

Status Call::cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  const Executable* found = Executable::find(process_, executable);
  return found == nullptr ? cudaErrorInvalidValue : answer(flags, found->flags);
}

Status Call::cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  if (Executable::find(process_, executable) == nullptr) return cudaErrorInvalidValue;
  const auto queue = device_.streams.use(stream);
  return queue ? cudaSuccess : queue.error();
}

Status Call::cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  Executable* found = Executable::find(process_, executable);
  if (found == nullptr) return cudaErrorInvalidValue;
  const auto queue = device_.streams.use(stream);
  if (!queue) return queue.error();
  return (*queue)->capturing() ? invalidate(*(*queue)->point.capture) : found->launch(**queue);
}

Status Call::cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                 cudaGraphExecUpdateResultInfo* result) {
  const Executable* found = Executable::find(process_, executable);
  const Graph* source = Graph::find(process_, graph);
  if (found == nullptr || source == nullptr || result == nullptr) return cudaErrorInvalidValue;
  *result = compare_for_update(*found->graph, *source);
  if (result->result != cudaGraphExecUpdateSuccess) return cudaErrorGraphExecUpdateFailure;
  update(*found->graph, *source);
  return cudaSuccess;
}

Status Call::cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                     unsigned int enabled) {
  Node* copy = find_switchable(device_, executable, node);
  return copy == nullptr ? cudaErrorInvalidValue : answer(&copy->enabled, enabled != 0);
}

Status Call::cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                     unsigned int* enabled) {
  const Node* copy = find_switchable(device_, executable, node);
  return copy == nullptr ? cudaErrorInvalidValue : answer(enabled, copy->enabled);
}

}  // namespace warplab::runtime
