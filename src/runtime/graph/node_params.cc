#include <utility>

#include "runtime/graph/graph.h"
#include "runtime/kernel/plan_launch.h"
#include "runtime/memory/transfer.h"
#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

template <class T>
Outcome<Action> action_if_planned(Outcome<T> work) {
  if (!work) return Refusal(work.error());
  return action_of(std::move(*work));
}

// `extra` lists pairs of a key and a value, up to a null key. Key 1 is all the arguments in one
// buffer, and key 2 points to its size.
Outcome<Action> kernel_action(Device& device, const cudaKernelNodeParams& params,
                              const LaunchAttributes& attributes) {
  LaunchRequest request{params.gridDim, params.blockDim, params.sharedMemBytes};
  for (const auto& [id, value] : attributes) apply(id, value, request);
  auto action = action_if_planned(
      plan_launch(device, params.func, request, params.kernelParams, params.extra));
  if (action) action->attributes = attributes;
  return action;
}

Outcome<Action> child_action(Device& device, const cudaChildGraphNodeParams& params) {
  Graph* child = Graph::find(device.process, params.graph);
  if (child == nullptr) return Refusal(cudaErrorInvalidValue);
  const bool moved = params.ownership == cudaGraphChildGraphOwnershipMove;
  if (!moved && child->has_memory_nodes()) return Refusal(cudaErrorNotSupported);
  if (moved && !child->owned_by_program()) return Refusal(cudaErrorInvalidValue);
  return Action{.type = cudaGraphNodeTypeGraph,
                .graphs = {moved ? child->take_from_program() : child->clone()}};
}

Outcome<Action> allocation_action(Device& device, const cudaMemAllocNodeParams& params) {
  if (params.bytesize == 0) return Refusal(cudaErrorInvalidValue);
  auto buffer =
      device.process.memory.allocate(device.number, AllocationKind::Device, params.bytesize);
  if (!buffer) return Refusal(cudaErrorMemoryAllocation);
  return Action{.type = cudaGraphNodeTypeMemAlloc,
                .allocated = std::make_shared<GraphMemory>(device, std::move(buffer)),
                .pool_properties = params.poolProps};
}

Outcome<Action> free_action(Device& device, const cudaMemFreeNodeParams& params) {
  auto buffer = device.process.memory.find(address_of(params.dptr));
  if (!buffer || !buffer->graph_owned || buffer->address != address_of(params.dptr))
    return Refusal(cudaErrorInvalidValue);
  return Action{.type = cudaGraphNodeTypeMemFree, .freed = std::move(buffer)};
}

Outcome<Action> conditional_action(Device& device, const cudaConditionalNodeParams& params) {
  Condition* condition = Condition::find(device.process, params.handle);
  const bool size_fits = (params.type == cudaGraphCondTypeIf && params.size <= 2) ||
                         (params.type == cudaGraphCondTypeWhile && params.size == 1) ||
                         params.type == cudaGraphCondTypeSwitch;
  if (condition == nullptr || params.size == 0 || !size_fits) return Refusal(cudaErrorInvalidValue);
  Action action{.type = cudaGraphNodeTypeConditional,
                .condition = condition->shared_from_this(),
                .conditional_type = params.type};
  while (action.graphs.size() < params.size)
    action.graphs.push_back(std::make_shared<Graph>(device));
  return action;
}

cudaKernelNodeParams kernel_params(Node& node) {
  // A library's kernel is not the program's to name.
  if (std::holds_alternative<LibraryWork>(node.action.work)) return {};
  auto& launch = std::get<KernelLaunch>(node.action.work);
  exec::LaunchConfig& config = launch.config;
  node.argument_pointers.clear();
  for (const lower::Parameter& parameter : launch.kernel->info.parameters) {
    node.argument_pointers.push_back(config.parameters.data() + parameter.offset);
  }
  return {const_cast<void*>(launch.function->device.program.host_address(*launch.function)),
          {config.grid.x, config.grid.y, config.grid.z},
          {config.block.x, config.block.y, config.block.z},
          config.dynamic_shared_bytes,
          node.argument_pointers.data()};
}

}  // namespace

Outcome<Action> make_action(Device& device, const cudaGraphNodeParams& params,
                            const LaunchAttributes& attributes) {
  switch (params.type) {
    case cudaGraphNodeTypeEmpty:
      return Action{};
    case cudaGraphNodeTypeKernel:
      return kernel_action(device, params.kernel, attributes);
    case cudaGraphNodeTypeMemcpy:
      return action_if_planned(plan_copy(device, params.memcpy.copyParams));
    case cudaGraphNodeTypeMemset: {
      const cudaMemsetParams& fill = params.memset;
      return action_if_planned(plan_fill(device, {fill.dst, fill.pitch},
                                         {fill.width, fill.height, 1}, fill.value,
                                         fill.elementSize));
    }
    case cudaGraphNodeTypeHost:
      if (params.host.fn == nullptr) break;
      return action_of(HostCall{params.host.fn, params.host.userData});
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeEventRecord: {
      Event* event = Event::find(device.process, params.eventRecord.event);
      if (event == nullptr) break;
      return Action{.type = params.type, .event = event->shared_from_this()};
    }
    case cudaGraphNodeTypeGraph:
      return child_action(device, params.graph);
    case cudaGraphNodeTypeMemAlloc:
      return allocation_action(device, params.alloc);
    case cudaGraphNodeTypeMemFree:
      return free_action(device, params.free);
    case cudaGraphNodeTypeConditional:
      return conditional_action(device, params.conditional);
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait:
      device.process.end_as_unsupported(
          tr("warplab does not support graph nodes for external semaphores",
             "warplab 不支持外部信号量的图节点"));
    default:
      break;
  }
  return Refusal(cudaErrorInvalidValue);
}

cudaGraphNodeParams params_of(Node& node) {
  const Action& action = node.action;
  cudaGraphNodeParams params{action.type};
  if (action.type == cudaGraphNodeTypeKernel) params.kernel = kernel_params(node);
  if (const auto* copy = std::get_if<Copy>(&action.work))
    params.memcpy = {.copyParams = copy->request};
  if (const auto* fill = std::get_if<Fill>(&action.work)) {
    params.memset = {pointer_to(fill->to.address),
                     fill->to.row_pitch,
                     fill->value,
                     fill->element_bytes,
                     fill->extent.width / fill->element_bytes,
                     fill->extent.height};
  }
  if (const auto* call = std::get_if<HostCall>(&action.work))
    params.host = {call->function, call->data};
  if (action.event) params.eventRecord = {action.event->handle()};
  if (action.type == cudaGraphNodeTypeGraph) params.graph = {action.graphs[0]->handle()};
  if (action.allocated) {
    const Buffer& buffer = *action.allocated->buffer;
    params.alloc = {.poolProps = action.pool_properties,
                    .bytesize = buffer.size,
                    .dptr = pointer_to(buffer.address)};
  }
  if (action.freed) params.free = {pointer_to(action.freed->address)};
  if (action.condition) {
    node.body_handles.clear();
    for (const auto& body : action.graphs) node.body_handles.push_back(body->handle());
    params.conditional = {action.condition->handle(), action.conditional_type,
                          static_cast<unsigned>(action.graphs.size()), node.body_handles.data()};
  }
  return params;
}

}  // namespace warplab::runtime
