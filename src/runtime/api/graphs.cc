#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "runtime/api/call.h"
#include "runtime/graph/graph.h"

namespace warplab::runtime {
namespace {

struct Link {
  cudaGraphNode_t from = nullptr;
  cudaGraphNode_t to = nullptr;
  cudaGraphEdgeData data{};
};

std::vector<Link> links_of(const Graph& graph) {
  std::vector<Link> links;
  for (const auto& node : graph.nodes) {
    for (const Node::Edge& edge : node->dependencies)
      links.push_back({edge.from->handle(), node->handle(), edge.data});
  }
  return links;
}

// With no arrays it counts. Otherwise it fills `*count` entries, with nulls after the last link.
Status answer_links(std::vector<Link> links, cudaGraphNode_t* from, cudaGraphNode_t* to,
                    cudaGraphEdgeData* edge_data, size_t* count) {
  if (count == nullptr) return cudaErrorInvalidValue;
  if (from == nullptr && to == nullptr) return answer(count, links.size());
  const size_t given = std::min(links.size(), *count);
  links.resize(*count);
  for (size_t index = 0; index < links.size(); ++index) {
    if (from != nullptr) from[index] = links[index].from;
    if (to != nullptr) to[index] = links[index].to;
    if (edge_data != nullptr) edge_data[index] = links[index].data;
  }
  return answer(count, given);
}

Status answer_nodes(Device& device, cudaGraph_t graph, bool only_roots, cudaGraphNode_t* nodes,
                    size_t* count) {
  const Graph* found = Graph::find(device.process, graph);
  if (found == nullptr) return cudaErrorInvalidValue;
  std::vector<Link> links;
  for (const auto& node : found->nodes) {
    if (!only_roots || node->dependencies.empty()) links.push_back({node->handle()});
  }
  return answer_links(std::move(links), nodes, nullptr, nullptr, count);
}

Status change_edges(Device& device, cudaGraph_t graph, const cudaGraphNode_t* from,
                    const cudaGraphNode_t* to, const cudaGraphEdgeData* edge_data, size_t count,
                    bool adding) {
  const Graph* found = Graph::find(device.process, graph);
  if (found == nullptr || (count != 0 && (from == nullptr || to == nullptr)))
    return cudaErrorInvalidValue;
  if (!adding && found->has_memory_nodes()) return cudaErrorNotSupported;
  for (size_t index = 0; index < count; ++index) {
    Node* source = found->find_node(from[index]);
    Node* target = found->find_node(to[index]);
    if (source == nullptr || target == nullptr || source == target) return cudaErrorInvalidValue;
    auto& edges = target->dependencies;
    const auto existing = std::ranges::find(edges, source, &Node::Edge::from);
    if (adding != (existing == edges.end())) return cudaErrorInvalidValue;
    if (adding) {
      edges.push_back({source, edge_data != nullptr ? edge_data[index] : cudaGraphEdgeData{}});
    } else {
      edges.erase(existing);
    }
  }
  return cudaSuccess;
}

std::string label_of(const Action& action) {
  static constexpr std::array<const char*, cudaGraphNodeTypeCount> kNames = {
      "kernel",       "memcpy", "memset", "host",     "graph", "empty", "event wait",
      "event record", "",       "",       "allocate", "free",  "",      "conditional"};
  if (const auto* call = std::get_if<LibraryWork>(&action.work)) return call->name;
  const auto* launch = std::get_if<KernelLaunch>(&action.work);
  return launch != nullptr ? launch->function->symbol() : kNames.at(action.type);
}

std::string dot_of(const Graph& graph) {
  std::string text = fmt::format("subgraph cluster_{:x} {{\n", address_of(graph.handle()));
  for (const auto& node : graph.nodes) {
    text += fmt::format("node_{:x} [label=\"{}\"];\n", address_of(node->handle()),
                        label_of(node->action));
    for (const auto& nested : node->action.graphs) text += dot_of(*nested);
  }
  for (const Link& link : links_of(graph))
    text += fmt::format("node_{:x} -> node_{:x};\n", address_of(link.from), address_of(link.to));
  return text + "}\n";
}

}  // namespace

Status Call::cudaGraphCreate(cudaGraph_t* graph, unsigned int flags) {
  if (graph == nullptr || flags != 0) return cudaErrorInvalidValue;
  return answer(graph, std::make_shared<Graph>(device_)->give_to_program());
}

Status Call::cudaGraphDestroy(cudaGraph_t graph) {
  return destroy_handle<Graph>(graph, cudaErrorInvalidValue);
}

Status Call::cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  const Graph* found = Graph::find(process_, graph);
  if (clone == nullptr || found == nullptr) return cudaErrorInvalidValue;
  if (found->has_memory_nodes()) return cudaErrorNotSupported;
  return answer(clone, found->clone()->give_to_program());
}

Status Call::cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                      cudaGraph_t clone) {
  const Graph* found = Graph::find(process_, clone);
  const Node* copy = found != nullptr ? found->copy_of(original) : nullptr;
  return copy == nullptr ? cudaErrorInvalidValue : answer(node, copy->handle());
}

Status Call::cudaGraphDestroyNode(cudaGraphNode_t node) {
  const Node* found = Node::find(process_, node);
  if (found == nullptr) return cudaErrorInvalidValue;
  if (found->graph.has_memory_nodes()) return cudaErrorNotSupported;
  found->graph.remove(*found);
  return cudaSuccess;
}

Status Call::cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  const Node* found = Node::find(process_, node);
  return found == nullptr ? cudaErrorInvalidValue : answer(type, found->action.type);
}

Status Call::cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return answer_nodes(device_, graph, false, nodes, count);
}

Status Call::cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return answer_nodes(device_, graph, true, nodes, count);
}

Status Call::cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                               cudaGraphEdgeData* edge_data, size_t* count) {
  const Graph* found = Graph::find(process_, graph);
  return found == nullptr ? cudaErrorInvalidValue
                          : answer_links(links_of(*found), from, to, edge_data, count);
}

Status Call::cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                          cudaGraphEdgeData* edge_data, size_t* count) {
  const Node* found = Node::find(process_, node);
  if (found == nullptr) return cudaErrorInvalidValue;
  auto links = links_of(found->graph);
  std::erase_if(links, [&](const Link& link) { return link.to != node; });
  return answer_links(std::move(links), nodes, nullptr, edge_data, count);
}

Status Call::cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                            cudaGraphEdgeData* edge_data, size_t* count) {
  const Node* found = Node::find(process_, node);
  if (found == nullptr) return cudaErrorInvalidValue;
  auto links = links_of(found->graph);
  std::erase_if(links, [&](const Link& link) { return link.from != node; });
  return answer_links(std::move(links), nullptr, nodes, edge_data, count);
}

Status Call::cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                      const cudaGraphNode_t* to, const cudaGraphEdgeData* edge_data,
                                      size_t count) {
  return change_edges(device_, graph, from, to, edge_data, count, true);
}

Status Call::cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                         const cudaGraphNode_t* to,
                                         const cudaGraphEdgeData* edge_data, size_t count) {
  return change_edges(device_, graph, from, to, edge_data, count, false);
}

Status Call::cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                              unsigned int initial, unsigned int flags) {
  Graph* found = Graph::find(process_, graph);
  if (handle == nullptr || found == nullptr || flags > cudaGraphCondAssignDefault)
    return cudaErrorInvalidValue;
  Condition& condition = *found->conditions.emplace_back(std::make_shared<Condition>(device_));
  if (flags == cudaGraphCondAssignDefault) condition.initial = initial;
  return answer(handle, condition.handle());
}

Status Call::cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned int /*flags*/) {
  const Graph* found = Graph::find(process_, graph);
  if (found == nullptr || path == nullptr) return cudaErrorInvalidValue;
  std::FILE* file = std::fopen(path, "w");
  if (file == nullptr) return cudaErrorOperatingSystem;
  std::fputs(("digraph dot {\n" + dot_of(*found) + "}\n").c_str(), file);
  const bool failed = std::ferror(file) != 0;
  return std::fclose(file) != 0 || failed ? cudaErrorOperatingSystem : cudaSuccess;
}

Status Call::cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                            void* value) {
  WARPLAB_PROPAGATE(check_device(device));
  if (static_cast<unsigned>(attribute) > cudaGraphMemAttrReservedMemHigh)
    return cudaErrorInvalidValue;
  const bool peak =
      attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
  return answer(static_cast<u64*>(value), peak ? process_.devices[device].peak_graph_bytes
                                               : process_.devices[device].graph_bytes);
}

Status Call::cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                            void* value) {
  WARPLAB_PROPAGATE(check_device(device));
  const bool peak =
      attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
  if (!peak || value == nullptr || *static_cast<u64*>(value) != 0) return cudaErrorInvalidValue;
  return answer(&process_.devices[device].peak_graph_bytes, process_.devices[device].graph_bytes);
}

// A graph's memory goes with the graph, so none is ever spare.
Status Call::cudaDeviceGraphMemTrim(int device) { return check_device(device); }

}  // namespace warplab::runtime
