#include <utility>

#include "runtime/api/call.h"
#include "runtime/graph/executable.h"
#include "runtime/memory/transfer.h"

// Each kind of node has its own calls to add, read and change one. All of them go through
// cudaGraphNodeParams.
namespace warplab::runtime {
namespace {

using Params = Outcome<cudaGraphNodeParams>;

template <class T>
Params wrap(cudaGraphNodeType type, T cudaGraphNodeParams::* member, const T* value) {
  if (value == nullptr) return Refusal(cudaErrorInvalidValue);
  cudaGraphNodeParams params{type};
  params.*member = *value;
  return params;
}

Params copy_node(const Outcome<cudaMemcpy3DParms>& request) {
  if (!request) return Refusal(request.error());
  const cudaMemcpyNodeParams params{.copyParams = *request};
  return wrap(cudaGraphNodeTypeMemcpy, &cudaGraphNodeParams::memcpy, &params);
}

Params child_node(cudaGraph_t graph) {
  const cudaChildGraphNodeParams params{graph};
  return wrap(cudaGraphNodeTypeGraph, &cudaGraphNodeParams::graph, &params);
}

Params event_node(cudaGraphNodeType type, cudaEvent_t event) {
  const cudaEventRecordNodeParams params{event};
  return wrap(type, &cudaGraphNodeParams::eventRecord, &params);
}

Status add(Device& device, cudaGraphNode_t* node, cudaGraph_t graph,
           const cudaGraphNode_t* dependencies, size_t count, const Params& params,
           const cudaGraphEdgeData* edge_data = nullptr) {
  Graph* found = Graph::find(device.process, graph);
  if (node == nullptr || found == nullptr || (dependencies == nullptr && count != 0))
    return cudaErrorInvalidValue;
  auto action = params ? make_action(device, *params) : Refusal(params.error());
  if (!action) return action.error();
  const Node* added = found->add(std::move(*action), {dependencies, count}, edge_data);
  return added == nullptr ? cudaErrorInvalidValue : answer(node, added->handle());
}

Outcome<Action> replacement(Device& device, const Node* node, const Params& params) {
  if (!params) return Refusal(params.error());
  if (node == nullptr || node->action.type != params->type) return Refusal(cudaErrorInvalidValue);
  const Action& action = node->action;
  if (action.allocated || action.freed || action.condition) return Refusal(cudaErrorNotSupported);
  return make_action(device, *params, action.attributes);
}

Status set(Device& device, cudaGraphNode_t node, const Params& params) {
  Node* found = Node::find(device.process, node);
  const auto action = replacement(device, found, params);
  return action ? answer(&found->action, *action) : action.error();
}

Status set(Device& device, cudaGraphExec_t executable, cudaGraphNode_t node, const Params& params) {
  const Executable* found = Executable::find(device.process, executable);
  Node* copy = found != nullptr ? found->graph->copy_of(node) : nullptr;
  const auto action = replacement(device, copy, params);
  if (!action) return action.error();
  if (compare_for_update(copy->action, *action) != cudaGraphExecUpdateSuccess)
    return cudaErrorInvalidValue;
  update(copy->action, *action);
  return cudaSuccess;
}

template <class T, class Read>
Status get(Device& device, cudaGraphNode_t node, cudaGraphNodeType type, T* out, Read read) {
  Node* found = Node::find(device.process, node);
  if (found == nullptr || found->action.type != type) return cudaErrorInvalidValue;
  return answer(out, std::invoke(read, params_of(*found)));
}

cudaEvent_t event_in(const cudaGraphNodeParams& params) { return params.eventRecord.event; }

Node* find_kernel_node(Device& device, cudaGraphNode_t node) {
  Node* found = Node::find(device.process, node);
  return found != nullptr && found->action.type == cudaGraphNodeTypeKernel ? found : nullptr;
}

Status set_attributes(Device& device, Node& node, const LaunchAttributes& attributes) {
  const auto action = make_action(device, params_of(node), attributes);
  return action ? answer(&node.action, *action) : action.error();
}

}  // namespace

// The three calls that describe a node alike: to add it, and to change it in a graph or in an
// executable. Each ends with the given parameters, from which `described` makes the Params.
#define WARPLAB_NODE_CALLS(to_add, to_set, to_set_in_executable, described, ...)                   \
  Status Call::to_add(cudaGraphNode_t* node, cudaGraph_t graph,                                    \
                      const cudaGraphNode_t* dependencies, size_t count, __VA_ARGS__) {            \
    return add(device_, node, graph, dependencies, count, described);                              \
  }                                                                                                \
  Status Call::to_set(cudaGraphNode_t node, __VA_ARGS__) { return set(device_, node, described); } \
  Status Call::to_set_in_executable(cudaGraphExec_t executable, cudaGraphNode_t node,              \
                                    __VA_ARGS__) {                                                 \
    return set(device_, executable, node, described);                                              \
  }

WARPLAB_NODE_CALLS(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams,
                   cudaGraphExecKernelNodeSetParams,
                   wrap(cudaGraphNodeTypeKernel, &cudaGraphNodeParams::kernel, params),
                   const cudaKernelNodeParams* params)
WARPLAB_NODE_CALLS(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams,
                   cudaGraphExecMemcpyNodeSetParams, copy_node(required(request)),
                   const cudaMemcpy3DParms* request)
WARPLAB_NODE_CALLS(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
                   cudaGraphExecMemcpyNodeSetParams1D,
                   copy_node(copy_request(to, from, size, kind)), void* to, const void* from,
                   size_t size, cudaMemcpyKind kind)
WARPLAB_NODE_CALLS(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
                   cudaGraphExecMemcpyNodeSetParamsToSymbol,
                   copy_node(copy_to_symbol_request(device_, symbol, from, size, offset, kind)),
                   const void* symbol, const void* from, size_t size, size_t offset,
                   cudaMemcpyKind kind)
WARPLAB_NODE_CALLS(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
                   cudaGraphExecMemcpyNodeSetParamsFromSymbol,
                   copy_node(copy_from_symbol_request(device_, to, symbol, size, offset, kind)),
                   void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind)
WARPLAB_NODE_CALLS(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams,
                   cudaGraphExecMemsetNodeSetParams,
                   wrap(cudaGraphNodeTypeMemset, &cudaGraphNodeParams::memset, params),
                   const cudaMemsetParams* params)
WARPLAB_NODE_CALLS(cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams,
                   wrap(cudaGraphNodeTypeHost, &cudaGraphNodeParams::host, params),
                   const cudaHostNodeParams* params)
WARPLAB_NODE_CALLS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
                   cudaGraphExecEventRecordNodeSetEvent,
                   event_node(cudaGraphNodeTypeEventRecord, event), cudaEvent_t event)
WARPLAB_NODE_CALLS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
                   cudaGraphExecEventWaitNodeSetEvent,
                   event_node(cudaGraphNodeTypeWaitEvent, event), cudaEvent_t event)
#undef WARPLAB_NODE_CALLS

Status Call::cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                              const cudaGraphNode_t* dependencies,
                              const cudaGraphEdgeData* edge_data, size_t count,
                              cudaGraphNodeParams* params) {
  WARPLAB_PROPAGATE(add(device_, node, graph, dependencies, count, required(params), edge_data));
  const cudaGraphNodeParams made = params_of(*Node::find(process_, *node));
  if (made.type == cudaGraphNodeTypeMemAlloc) params->alloc.dptr = made.alloc.dptr;
  if (made.type == cudaGraphNodeTypeConditional) params->conditional = made.conditional;
  return cudaSuccess;
}

Status Call::cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* params) {
  return set(device_, node, required(params));
}

Status Call::cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                        cudaGraphNodeParams* params) {
  return set(device_, executable, node, required(params));
}

Status Call::cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count) {
  return add(device_, node, graph, dependencies, count,
             cudaGraphNodeParams{cudaGraphNodeTypeEmpty});
}

Status Call::cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* dependencies, size_t count,
                                        cudaGraph_t child) {
  return add(device_, node, graph, dependencies, count, child_node(child));
}

Status Call::cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                  cudaGraph_t child) {
  return set(device_, executable, node, child_node(child));
}

Status Call::cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* dependencies, size_t count,
                                      cudaMemAllocNodeParams* params) {
  WARPLAB_PROPAGATE(add(device_, node, graph, dependencies, count,
                        wrap(cudaGraphNodeTypeMemAlloc, &cudaGraphNodeParams::alloc, params)));
  return answer(&params->dptr, params_of(*Node::find(process_, *node)).alloc.dptr);
}

Status Call::cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     void* pointer) {
  const cudaMemFreeNodeParams params{pointer};
  return add(device_, node, graph, dependencies, count,
             wrap(cudaGraphNodeTypeMemFree, &cudaGraphNodeParams::free, &params));
}

Status Call::cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* params) {
  return get(device_, node, cudaGraphNodeTypeKernel, params, &cudaGraphNodeParams::kernel);
}

Status Call::cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* request) {
  return get(device_, node, cudaGraphNodeTypeMemcpy, request,
             [](const auto& params) { return params.memcpy.copyParams; });
}

Status Call::cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* params) {
  return get(device_, node, cudaGraphNodeTypeMemset, params, &cudaGraphNodeParams::memset);
}

Status Call::cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* params) {
  return get(device_, node, cudaGraphNodeTypeHost, params, &cudaGraphNodeParams::host);
}

Status Call::cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return get(device_, node, cudaGraphNodeTypeGraph, child,
             [](const auto& params) { return params.graph.graph; });
}

Status Call::cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return get(device_, node, cudaGraphNodeTypeEventRecord, event, event_in);
}

Status Call::cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return get(device_, node, cudaGraphNodeTypeWaitEvent, event, event_in);
}

Status Call::cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* params) {
  return get(device_, node, cudaGraphNodeTypeMemAlloc, params, &cudaGraphNodeParams::alloc);
}

Status Call::cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer_out) {
  return get(device_, node, cudaGraphNodeTypeMemFree, static_cast<void**>(pointer_out),
             [](const auto& params) { return params.free.dptr; });
}

Status Call::cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                             cudaLaunchAttributeValue* value) {
  const Node* found = find_kernel_node(device_, node);
  if (found == nullptr) return cudaErrorInvalidValue;
  return answer(value, LaunchAttributes(found->action.attributes)[id]);
}

Status Call::cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                             const cudaLaunchAttributeValue* value) {
  Node* found = find_kernel_node(device_, node);
  if (found == nullptr || value == nullptr) return cudaErrorInvalidValue;
  LaunchAttributes attributes = found->action.attributes;
  attributes[id] = *value;
  return set_attributes(device_, *found, attributes);
}

Status Call::cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  Node* target = find_kernel_node(device_, to);
  const Node* source = find_kernel_node(device_, from);
  if (target == nullptr || source == nullptr) return cudaErrorInvalidValue;
  return set_attributes(device_, *target, source->action.attributes);
}

}  // namespace warplab::runtime
