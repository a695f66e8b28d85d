#include "runtime/graph/graph.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "runtime/process.h"

namespace warplab::runtime {

// The program's destructor may call CUDA or take its own locks, so it runs on a runtime thread.
UserObject::~UserObject() { device.process.scheduler.submit(device, destructor_, 0, {}); }

GraphMemory::GraphMemory(Device& owner, std::shared_ptr<Buffer> allocated)
    : device(owner), buffer(std::move(allocated)) {
  buffer->graph_owned = true;
  buffer->given_up = true;
  device.graph_bytes += round_up(buffer->size, kBlockBytes);
  device.peak_graph_bytes = std::max(device.peak_graph_bytes, device.graph_bytes);
}

GraphMemory::~GraphMemory() {
  device.graph_bytes -= round_up(buffer->size, kBlockBytes);
  // What a launch allocated and nothing has freed outlives the graph.
  buffer->graph_owned = false;
  if (buffer->given_up) device.process.memory.free(*buffer);
}

Action action_of(Work work) {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  if (is_one_of<KernelLaunch, LibraryWork>(work)) type = cudaGraphNodeTypeKernel;
  if (std::holds_alternative<Copy>(work)) type = cudaGraphNodeTypeMemcpy;
  if (std::holds_alternative<Fill>(work)) type = cudaGraphNodeTypeMemset;
  if (std::holds_alternative<HostCall>(work)) type = cudaGraphNodeTypeHost;
  return {type, std::move(work)};
}

Node::Node(Graph& owner, Action what)
    : Handled(owner.device), graph(owner), action(std::move(what)) {}

Node* Graph::add(Action action, std::span<const cudaGraphNode_t> dependencies,
                 const cudaGraphEdgeData* edge_data) {
  auto node = std::make_shared<Node>(*this, std::move(action));
  std::unordered_set<const Node*> seen;
  for (cudaGraphNode_t handle : dependencies) {
    Node* from = find_node(handle);
    if (from == nullptr || !seen.insert(from).second) return nullptr;
    node->dependencies.push_back({from, edge_data != nullptr ? *edge_data++ : cudaGraphEdgeData{}});
  }
  return nodes.emplace_back(std::move(node)).get();
}

void Graph::remove(const Node& node) {
  for (const auto& other : nodes) {
    std::erase_if(other->dependencies, [&](const Node::Edge& edge) { return edge.from == &node; });
  }
  nodes.erase(std::ranges::find(nodes, &node, &std::shared_ptr<Node>::get));
}

Node* Graph::find_node(cudaGraphNode_t handle) const {
  Node* node = Node::find(device.process, handle);
  return node != nullptr && &node->graph == this ? node : nullptr;
}

Node* Graph::copy_of(cudaGraphNode_t original) const {
  if (const auto own = copies_.find(original); own != copies_.end()) return find_node(own->second);
  for (const auto& node : nodes) {
    for (const auto& nested : node->action.graphs) {
      if (Node* found = nested->copy_of(original)) return found;
    }
  }
  return nullptr;
}

std::shared_ptr<Graph> Graph::clone() const {
  auto copy = std::make_shared<Graph>(device);
  copy->conditions = conditions;
  copy->user_objects = user_objects;
  std::unordered_map<const Node*, Node*> counterpart;
  for (const auto& node : nodes) {
    Node* twin = counterpart[node.get()] = copy->add(node->action, {});
    copy->copies_[node->handle()] = twin->handle();
    twin->dependencies = node->dependencies;
    for (auto& nested : twin->action.graphs) nested = nested->clone();
  }
  for (const auto& twin : copy->nodes) {
    for (Node::Edge& edge : twin->dependencies) edge.from = counterpart[edge.from];
  }
  return copy;
}

std::optional<std::vector<Node*>> Graph::in_order() const {
  struct Links {
    std::size_t unmet = 0;
    std::vector<Node*> successors;
  };
  std::unordered_map<const Node*, Links> links;
  std::vector<Node*> order;
  for (const auto& node : nodes) {
    links[node.get()].unmet = node->dependencies.size();
    for (const Node::Edge& edge : node->dependencies)
      links[edge.from].successors.push_back(node.get());
    if (node->dependencies.empty()) order.push_back(node.get());
  }
  for (std::size_t done = 0; done < order.size(); ++done) {
    for (Node* successor : links[order[done]].successors) {
      if (--links[successor].unmet == 0) order.push_back(successor);
    }
  }
  if (order.size() != nodes.size()) return std::nullopt;
  return order;
}

bool Graph::has_memory_nodes() const {
  return std::ranges::any_of(nodes, [](const auto& node) {
    const Action& action = node->action;
    return action.allocated || action.freed ||
           std::ranges::any_of(action.graphs, &Graph::has_memory_nodes);
  });
}

}  // namespace warplab::runtime
