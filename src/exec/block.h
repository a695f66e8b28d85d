#pragma once

#include <memory>
#include <vector>

#include "exec/groups.h"
#include "exec/memory/local_memory.h"
#include "exec/waiting/rendezvous.h"
#include "support/dim3.h"

namespace warplab::exec {

class CopiesInFlight;
struct Cluster;

// All the state of a thread block. It is plain data, so a block can stop and go on at any time.
struct Block {
  Block(Cluster& owner, unsigned threads)
      : cluster(owner), registers(threads), groups(registers), local(threads) {}

  Cluster& cluster;
  Dim3 index;
  u64 linear_index = 0;
  u32 cluster_rank = 0;
  // The threads that have not exited.
  ThreadSet live;
  RegisterFile registers;
  Groups groups;
  Rendezvous rendezvous;
  // Indexed by shared address.
  Buffer shared;
  LocalMemory local;
  // Stands in for time where the environment has no clock.
  u64 ticks = 0;
  // Counts exits and waits, which show that its threads are not all just spinning.
  u64 events = 0;
  // How often a shuffled launch has held some of its warps back.
  u32 drifts = 0;
};

// Blocks that start together and stay on one worker: a single block, unless the launch says so.
struct Cluster {
  Dim3 index;
  std::vector<std::unique_ptr<Block>> blocks;
  // The states that it has been in since memory last changed; a repeat means that it is stuck.
  std::vector<u64> recent_states;
  std::shared_ptr<CopiesInFlight> copies;
};

// A hash of everything that decides what a cluster of stopped blocks does next, but global memory.
u64 fingerprint(const Cluster& cluster, const lower::SharedLayout& shared, u32 dynamic_bytes);

}  // namespace warplab::exec
