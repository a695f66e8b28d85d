#include <utility>

#include "runtime/api/api.h"
#include "runtime/graph/executable.h"
#include "runtime/graph/node_params.h"
#include "runtime/memory/transfer.h"

// Each kind of node has its own calls to add, read and change one. All of them go through
// cudaGraphNodeParams.
namespace warplab::runtime::api {
namespace {

using Params = Outcome<cudaGraphNodeParams>;

template <class T>
Params wrap(cudaGraphNodeType type, T cudaGraphNodeParams::* member, const T* value) {
  if (value == nullptr) return Refusal(cudaErrorInvalidValue);
  cudaGraphNodeParams params{type};
  params.*member = *value;
  return params;
}

Params any_node(const cudaGraphNodeParams* params) {
  if (params == nullptr) return Refusal(cudaErrorInvalidValue);
  return *params;
}

Params copy_node(const Outcome<cudaMemcpy3DParms>& request) {
  if (!request) return Refusal(request.error());
  const cudaMemcpyNodeParams params{.copyParams = *request};
  return wrap(cudaGraphNodeTypeMemcpy, &cudaGraphNodeParams::memcpy, &params);
}

Params copy_node(const cudaMemcpy3DParms* request) {
  return request == nullptr ? Refusal(cudaErrorInvalidValue) : copy_node(*request);
}

Params child_node(cudaGraph_t graph) {
  const cudaChildGraphNodeParams params{graph};
  return wrap(cudaGraphNodeTypeGraph, &cudaGraphNodeParams::graph, &params);
}

Params event_node(cudaGraphNodeType type, cudaEvent_t event) {
  const cudaEventRecordNodeParams params{event};
  return wrap(type, &cudaGraphNodeParams::eventRecord, &params);
}

cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                size_t count, const Params& params, const cudaGraphEdgeData* edge_data = nullptr) {
  Graph* found = Graph::find(graph);
  if (node == nullptr || found == nullptr || (dependencies == nullptr && count != 0))
    return cudaErrorInvalidValue;
  auto action = params ? make_action(*params) : Refusal(params.error());
  if (!action) return action.error();
  const Node* added = found->add(std::move(*action), {dependencies, count}, edge_data);
  return added == nullptr ? cudaErrorInvalidValue : answer(node, added->handle());
}

Outcome<Action> replacement(const Node* node, const Params& params) {
  if (!params) return Refusal(params.error());
  if (node == nullptr || node->action.type != params->type) return Refusal(cudaErrorInvalidValue);
  const Action& action = node->action;
  if (action.allocated || action.freed || action.condition) return Refusal(cudaErrorNotSupported);
  return make_action(*params, action.attributes);
}

cudaError_t set(cudaGraphNode_t node, const Params& params) {
  Node* found = Node::find(node);
  const auto action = replacement(found, params);
  return action ? answer(&found->action, *action) : action.error();
}

cudaError_t set(cudaGraphExec_t executable, cudaGraphNode_t node, const Params& params) {
  const Executable* found = Executable::find(executable);
  Node* copy = found != nullptr ? found->graph->copy_of(node) : nullptr;
  const auto action = replacement(copy, params);
  if (!action) return action.error();
  if (compare_for_update(copy->action, *action) != cudaGraphExecUpdateSuccess)
    return cudaErrorInvalidValue;
  update(copy->action, *action);
  return cudaSuccess;
}

template <class T, class Read>
cudaError_t get(cudaGraphNode_t node, cudaGraphNodeType type, T* out, Read read) {
  Node* found = Node::find(node);
  if (found == nullptr || found->action.type != type) return cudaErrorInvalidValue;
  return answer(out, std::invoke(read, params_of(*found)));
}

cudaEvent_t event_in(const cudaGraphNodeParams& params) { return params.eventRecord.event; }

Node* find_kernel_node(cudaGraphNode_t node) {
  Node* found = Node::find(node);
  return found != nullptr && found->action.type == cudaGraphNodeTypeKernel ? found : nullptr;
}

cudaError_t set_attributes(Node& node, const LaunchAttributes& attributes) {
  const auto action = make_action(params_of(node), attributes);
  return action ? answer(&node.action, *action) : action.error();
}

}  // namespace

// The three calls that describe a node alike: to add it, and to change it in a graph or in an
// executable. Each ends with the given parameters, from which `described` makes the Params.
#define WARPLAB_NODE_CALLS(to_add, to_set, to_set_in_executable, described, ...)         \
  cudaError_t to_add(cudaGraphNode_t* node, cudaGraph_t graph,                           \
                     const cudaGraphNode_t* dependencies, size_t count, __VA_ARGS__) {   \
    return add(node, graph, dependencies, count, described);                             \
  }                                                                                      \
  cudaError_t to_set(cudaGraphNode_t node, __VA_ARGS__) { return set(node, described); } \
  cudaError_t to_set_in_executable(cudaGraphExec_t executable, cudaGraphNode_t node,     \
                                   __VA_ARGS__) {                                        \
    return set(executable, node, described);                                             \
  }

WARPLAB_NODE_CALLS(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams,
                   cudaGraphExecKernelNodeSetParams,
                   wrap(cudaGraphNodeTypeKernel, &cudaGraphNodeParams::kernel, params),
                   const cudaKernelNodeParams* params)
WARPLAB_NODE_CALLS(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams,
                   cudaGraphExecMemcpyNodeSetParams, copy_node(request),
                   const cudaMemcpy3DParms* request)
WARPLAB_NODE_CALLS(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
                   cudaGraphExecMemcpyNodeSetParams1D,
                   copy_node(copy_request(to, from, size, kind)), void* to, const void* from,
                   size_t size, cudaMemcpyKind kind)
WARPLAB_NODE_CALLS(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
                   cudaGraphExecMemcpyNodeSetParamsToSymbol,
                   copy_node(copy_to_symbol_request(symbol, from, size, offset, kind)),
                   const void* symbol, const void* from, size_t size, size_t offset,
                   cudaMemcpyKind kind)
WARPLAB_NODE_CALLS(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
                   cudaGraphExecMemcpyNodeSetParamsFromSymbol,
                   copy_node(copy_from_symbol_request(to, symbol, size, offset, kind)), void* to,
                   const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind)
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

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                             const cudaGraphNode_t* dependencies,
                             const cudaGraphEdgeData* edge_data, size_t count,
                             cudaGraphNodeParams* params) {
  WARPLAB_PROPAGATE(add(node, graph, dependencies, count, any_node(params), edge_data));
  const cudaGraphNodeParams made = params_of(*Node::find(*node));
  if (made.type == cudaGraphNodeTypeMemAlloc) params->alloc.dptr = made.alloc.dptr;
  if (made.type == cudaGraphNodeTypeConditional) params->conditional = made.conditional;
  return cudaSuccess;
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* params) {
  return set(node, any_node(params));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* params) {
  return set(executable, node, any_node(params));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* dependencies, size_t count) {
  return add(node, graph, dependencies, count, cudaGraphNodeParams{cudaGraphNodeTypeEmpty});
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* dependencies, size_t count,
                                       cudaGraph_t child) {
  return add(node, graph, dependencies, count, child_node(child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return set(executable, node, child_node(child));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     cudaMemAllocNodeParams* params) {
  WARPLAB_PROPAGATE(add(node, graph, dependencies, count,
                        wrap(cudaGraphNodeTypeMemAlloc, &cudaGraphNodeParams::alloc, params)));
  return answer(&params->dptr, params_of(*Node::find(*node)).alloc.dptr);
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, size_t count,
                                    void* pointer) {
  const cudaMemFreeNodeParams params{pointer};
  return add(node, graph, dependencies, count,
             wrap(cudaGraphNodeTypeMemFree, &cudaGraphNodeParams::free, &params));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* params) {
  return get(node, cudaGraphNodeTypeKernel, params, &cudaGraphNodeParams::kernel);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* request) {
  return get(node, cudaGraphNodeTypeMemcpy, request,
             [](const auto& params) { return params.memcpy.copyParams; });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* params) {
  return get(node, cudaGraphNodeTypeMemset, params, &cudaGraphNodeParams::memset);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* params) {
  return get(node, cudaGraphNodeTypeHost, params, &cudaGraphNodeParams::host);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return get(node, cudaGraphNodeTypeGraph, child,
             [](const auto& params) { return params.graph.graph; });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return get(node, cudaGraphNodeTypeEventRecord, event, event_in);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return get(node, cudaGraphNodeTypeWaitEvent, event, event_in);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* params) {
  return get(node, cudaGraphNodeTypeMemAlloc, params, &cudaGraphNodeParams::alloc);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer_out) {
  return get(node, cudaGraphNodeTypeMemFree, static_cast<void**>(pointer_out),
             [](const auto& params) { return params.free.dptr; });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            cudaLaunchAttributeValue* value) {
  const Node* found = find_kernel_node(node);
  if (found == nullptr) return cudaErrorInvalidValue;
  return answer(value, LaunchAttributes(found->action.attributes)[id]);
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue* value) {
  Node* found = find_kernel_node(node);
  if (found == nullptr || value == nullptr) return cudaErrorInvalidValue;
  LaunchAttributes attributes = found->action.attributes;
  attributes[id] = *value;
  return set_attributes(*found, attributes);
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  Node* target = find_kernel_node(to);
  const Node* source = find_kernel_node(from);
  if (target == nullptr || source == nullptr) return cudaErrorInvalidValue;
  return set_attributes(*target, source->action.attributes);
}

}  // namespace warplab::runtime::api
