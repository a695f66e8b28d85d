#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "runtime/api/api.h"
#include "runtime/card.h"
#include "runtime/context.h"
#include "runtime/graph/graph.h"

namespace warplab::runtime::api {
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
cudaError_t answer_links(std::vector<Link> links, cudaGraphNode_t* from, cudaGraphNode_t* to,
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

cudaError_t answer_nodes(cudaGraph_t graph, bool only_roots, cudaGraphNode_t* nodes,
                         size_t* count) {
  const Graph* found = Graph::find(graph);
  if (found == nullptr) return cudaErrorInvalidValue;
  std::vector<Link> links;
  for (const auto& node : found->nodes) {
    if (!only_roots || node->dependencies.empty()) links.push_back({node->handle()});
  }
  return answer_links(std::move(links), nodes, nullptr, nullptr, count);
}

cudaError_t change_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         const cudaGraphEdgeData* edge_data, size_t count, bool adding) {
  const Graph* found = Graph::find(graph);
  if (found == nullptr || (count != 0 && (from == nullptr || to == nullptr)))
    return cudaErrorInvalidValue;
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
  const auto* launch = std::get_if<KernelLaunch>(&action.work);
  return launch != nullptr ? launch->function->symbol() : kNames.at(action.type);
}

void write_dot(const Graph& graph, std::ostream& out) {
  out << fmt::format("subgraph cluster_{:x} {{\n", address_of(graph.handle()));
  for (const auto& node : graph.nodes) {
    out << fmt::format("node_{:x} [label=\"{}\"];\n", address_of(node->handle()),
                       label_of(node->action));
    for (const auto& nested : node->action.graphs) write_dot(*nested, out);
  }
  for (const Link& link : links_of(graph))
    out << fmt::format("node_{:x} -> node_{:x};\n", address_of(link.from), address_of(link.to));
  out << "}\n";
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned int flags) {
  if (graph == nullptr || flags != 0) return cudaErrorInvalidValue;
  return answer(graph, std::make_shared<Graph>()->give_to_program());
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  Graph* found = Graph::find(graph);
  if (found == nullptr || !found->owned_by_program()) return cudaErrorInvalidValue;
  found->destroy();
  return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  const Graph* found = Graph::find(graph);
  if (clone == nullptr || found == nullptr) return cudaErrorInvalidValue;
  if (found->has_memory_nodes()) return cudaErrorNotSupported;
  return answer(clone, found->clone()->give_to_program());
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  const Graph* found = Graph::find(clone);
  const Node* copy = found != nullptr ? found->copy_of(original) : nullptr;
  return copy == nullptr ? cudaErrorInvalidValue : answer(node, copy->handle());
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  const Node* found = Node::find(node);
  if (found == nullptr) return cudaErrorInvalidValue;
  found->graph.remove(*found);
  return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  const Node* found = Node::find(node);
  return found == nullptr ? cudaErrorInvalidValue : answer(type, found->action.type);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return answer_nodes(graph, false, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return answer_nodes(graph, true, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edge_data, size_t* count) {
  const Graph* found = Graph::find(graph);
  return found == nullptr ? cudaErrorInvalidValue
                          : answer_links(links_of(*found), from, to, edge_data, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edge_data, size_t* count) {
  const Node* found = Node::find(node);
  if (found == nullptr) return cudaErrorInvalidValue;
  auto links = links_of(found->graph);
  std::erase_if(links, [&](const Link& link) { return link.to != node; });
  return answer_links(std::move(links), nodes, nullptr, edge_data, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edge_data, size_t* count) {
  const Node* found = Node::find(node);
  if (found == nullptr) return cudaErrorInvalidValue;
  auto links = links_of(found->graph);
  std::erase_if(links, [&](const Link& link) { return link.from != node; });
  return answer_links(std::move(links), nullptr, nodes, edge_data, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edge_data,
                                     size_t count) {
  return change_edges(graph, from, to, edge_data, count, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edge_data, size_t count) {
  return change_edges(graph, from, to, edge_data, count, false);
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned int initial, unsigned int flags) {
  Graph* found = Graph::find(graph);
  if (handle == nullptr || found == nullptr || flags > cudaGraphCondAssignDefault)
    return cudaErrorInvalidValue;
  Condition& condition = *found->conditions.emplace_back(std::make_shared<Condition>());
  if (flags == cudaGraphCondAssignDefault) condition.initial = initial;
  return answer(handle, condition.handle());
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned int /*flags*/) {
  const Graph* found = Graph::find(graph);
  if (found == nullptr || path == nullptr) return cudaErrorInvalidValue;
  std::ofstream file(path);
  file << "digraph dot {\n";
  write_dot(*found, file);
  file << "}\n" << std::flush;
  return file ? cudaSuccess : cudaErrorOperatingSystem;
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  WARPLAB_PROPAGATE(check_device(device));
  if (static_cast<unsigned>(attribute) > cudaGraphMemAttrReservedMemHigh)
    return cudaErrorInvalidValue;
  const bool peak =
      attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
  return answer(static_cast<u64*>(value), peak ? GraphMemory::peak : GraphMemory::total);
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  WARPLAB_PROPAGATE(check_device(device));
  const bool peak =
      attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
  if (!peak || value == nullptr || *static_cast<u64*>(value) != 0) return cudaErrorInvalidValue;
  return answer(&GraphMemory::peak, GraphMemory::total);
}

// A graph's memory goes with the graph, so none is ever spare.
cudaError_t cudaDeviceGraphMemTrim(int device) { return check_device(device); }

}  // namespace warplab::runtime::api
