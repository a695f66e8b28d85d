#pragma once

#include <driver_types.h>

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/handle.h"
#include "runtime/memory/device_memory.h"
#include "runtime/queue/streams.h"
#include "runtime/work.h"

namespace warplab::runtime {

class Graph;

// The value that a conditional node tests, and that kernels set.
class Condition : public Handled<Condition, cudaGraphConditionalHandle> {
 public:
  using Handled::Handled;

  u32 value = 0;
  // The value at the start of each launch of its graph.
  std::optional<u32> initial;
};

// A resource of the program's, released when the program and all graphs have let go of it.
class UserObject : public Handled<UserObject, cudaUserObject_t> {
 public:
  UserObject(Device& owner, HostCall destructor) : Handled(owner), destructor_(destructor) {}
  ~UserObject() override;
  bool survives_reset() const override { return true; }

  // Gives the program more references.
  cudaUserObject_t handle_with(u64 more_references) {
    references += more_references;
    return give_to_program();
  }

  // The program's own.
  u64 references = 0;

 private:
  HostCall destructor_;
};

// The memory of an allocation node. It keeps its address from launch to launch.
struct GraphMemory {
  GraphMemory(Device& owner, std::shared_ptr<Buffer> allocated);
  ~GraphMemory();
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;

  Device& device;
  std::shared_ptr<Buffer> buffer;
};

// What a node does. Its type says which members count.
struct Action {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  // Kernel, copy, fill and host nodes.
  Work work;
  LaunchAttributes attributes;
  std::shared_ptr<Event> event;
  // A child graph, or a conditional node's bodies.
  std::vector<std::shared_ptr<Graph>> graphs;
  std::shared_ptr<Condition> condition;
  cudaGraphConditionalNodeType conditional_type = cudaGraphCondTypeIf;
  std::shared_ptr<GraphMemory> allocated;
  cudaMemPoolProps pool_properties{};
  std::shared_ptr<Buffer> freed;
};

Action action_of(Work work);

class Node : public Handled<Node, cudaGraphNode_t> {
 public:
  struct Edge {
    Node* from = nullptr;
    cudaGraphEdgeData data{};
  };

  Node(Graph& owner, Action what);

  Graph& graph;
  Action action;
  std::vector<Edge> dependencies;

  bool enabled = true;

  // Arrays that the program is given pointers to.
  std::vector<void*> argument_pointers;
  std::vector<cudaGraph_t> body_handles;
};

class Graph : public Handled<Graph, cudaGraph_t> {
 public:
  using Handled::Handled;

  // Null if a dependency is repeated or is not one of its nodes.
  Node* add(Action action, std::span<const cudaGraphNode_t> dependencies,
            const cudaGraphEdgeData* edge_data = nullptr);
  void remove(const Node& node);
  Node* find_node(cudaGraphNode_t handle) const;
  // Searches nested graphs too.
  Node* copy_of(cudaGraphNode_t original) const;

  std::shared_ptr<Graph> clone() const;
  // Each node after its dependencies. Nothing if there is a cycle.
  std::optional<std::vector<Node*>> in_order() const;
  bool has_memory_nodes() const;

  std::vector<std::shared_ptr<Node>> nodes;
  std::vector<std::shared_ptr<Condition>> conditions;
  std::map<std::shared_ptr<UserObject>, u64> user_objects;
  // Its latest executable. A graph with memory nodes may have only one at a time.
  cudaGraphExec_t instance = nullptr;

 private:
  // In a clone, by the node that each was copied from.
  std::unordered_map<cudaGraphNode_t, cudaGraphNode_t> copies_;
};

// Between the API's descriptions of nodes and what nodes do.
// Checks the parameters and copies all that they point to. An allocation node's memory is made.
Outcome<Action> make_action(Device& device, const cudaGraphNodeParams& params,
                            const LaunchAttributes& attributes = {});

// The pointers in the result lead into the node.
cudaGraphNodeParams params_of(Node& node);

}  // namespace warplab::runtime
