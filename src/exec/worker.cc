#include "exec/worker.h"

#include <algorithm>
#include <utility>

#include "exec/context.h"
#include "exec/fingerprint.h"
#include "exec/launch_state.h"
#include "exec/synchronize.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

// Blocks that wait get this many turns before more are started beside them.
constexpr unsigned kPassesBeforeAdmitting = 2;
constexpr unsigned kPassesBeforeSuspicion = 16;
constexpr std::size_t kRememberedStates = 64;

// Dividing would take a tenth of a light block's time.
Dim3 after(Dim3 at, Dim3 extent) {
  if (at.x + 1 != extent.x) return {at.x + 1, at.y, at.z};
  return at.y + 1 != extent.y ? Dim3{0, at.y + 1, at.z} : Dim3{0, 0, at.z + 1};
}

// Takes clusters from the launch and runs each until it ends. Those that stop to wait stay
// resident and get further turns, in a fixed order, while later ones start.
class Worker {
 public:
  Worker(Launch::State& launch, Workspace& workspace, Observer* observer)
      : launch_(launch),
        workspace_(workspace),
        context_(*launch.kernel, launch.config, launch.memory, launch.environment, workspace,
                 observer),
        all_threads_(ThreadSet::first_threads(workspace.threads())) {}

  void run() {
    while (true) {
      const u64 epoch = launch_.epoch();
      resume_residents();
      const bool admitted =
          (residents_.empty() || idle_passes_ >= kPassesBeforeAdmitting) && start_more();
      context_.deferred_adds.apply();
      const u64 finished = std::exchange(finished_, 0);
      launch_.finish(finished);
      if (finished != 0 || admitted) context_.note_progress();
      idle_passes_ = finished != 0 ? 0 : idle_passes_ + 1;
      if (launch_.has_fault()) return;
      // If the card is full, the workers that fill it will start the rest.
      if (residents_.empty() && !admitted) return;
      if (finished != 0 || admitted) continue;
      if (idle_passes_ >= kPassesBeforeSuspicion) look_for_hang(epoch);
      launch_.environment.idle();
    }
  }

 private:
  void resume_residents() {
    std::erase_if(residents_, [&](std::unique_ptr<Cluster>& cluster) {
      if (context_.fault || !take_turn(*cluster)) return false;
      if (workspace_.spare_clusters.empty())
        workspace_.spare_clusters.push_back(std::move(cluster));
      return true;
    });
  }

  bool start_more() {
    auto [next, end] = launch_.claim();
    const bool claimed = next != end;
    auto& spares = workspace_.spare_clusters;
    const Dim3 grid = launch_.cluster_grid;
    for (Dim3 at = grid.position(next); next != end && launch_.may_start(next);
         ++next, at = after(at, grid)) {
      if (spares.empty()) spares.push_back(std::make_unique<Cluster>());
      start(*spares.back(), at);
      if (take_turn(*spares.back())) continue;
      residents_.push_back(std::move(spares.back()));
      spares.pop_back();
    }
    return claimed;
  }

  WARPLAB_INLINE void start(Cluster& cluster, Dim3 at) {
    const Dim3 shape = launch_.cluster_shape;
    cluster.index = at;
    cluster.recent_states.clear();
    cluster.blocks.resize(shape.volume());
    for (u32 rank = 0; rank < cluster.blocks.size(); ++rank) {
      auto& block = cluster.blocks[rank];
      if (!block) block = std::make_unique<Block>(cluster, workspace_.threads());
      const Dim3 within = rank == 0 ? Dim3{0, 0, 0} : shape.position(rank);
      block->cluster_rank = rank;
      start(*block,
            {at.x * shape.x + within.x, at.y * shape.y + within.y, at.z * shape.z + within.z});
    }
  }

  WARPLAB_INLINE void start(Block& block, Dim3 index) {
    const lower::Function& entry = context_.kernel.program().functions[0];
    block.index = index;
    block.linear_index = launch_.config.grid.index_of(index);
    block.live = all_threads_;
    block.ticks = 0;
    block.rendezvous.clear();
    block.registers.reserve(entry.slot_count);
    clear_memory(block, entry.frame_bytes);

    Group& group = block.groups.restart();
    group.pc = context_.entry;
    group.threads = all_threads_;
    group.values = context_.entry_values;
    group.frame = {.local_top = entry.frame_bytes};
    block.groups.start_with(group);
    if (context_.observer == nullptr) return;
    context_.block = &block;
    context_.enter(group);
    context_.observer->on_block_start(context_);
  }

  // A GPU leaves junk here. Zeros make a result independent of which block came before.
  void clear_memory(Block& block, u32 frame_bytes) const {
    const lower::SharedLayout& layout = context_.kernel.program().shared;
    block.shared.grow_to(shared_extent(context_.kernel, launch_.config));
    std::byte* shared = block.shared.data();
    if (uses_reserved_shared_) std::memset(shared, 0, lower::kReservedSharedBytes);
    for (const auto& variable : layout.variables) {
      std::memset(shared + variable.address, 0, variable.size);
    }
    if (const u32 bytes = launch_.config.dynamic_shared_bytes)
      std::memset(shared + layout.dynamic.address, 0, bytes);
    if (frame_bytes == 0) return;
    block.local.reserve(frame_bytes);
    std::ranges::fill(block.local.first(frame_bytes), std::byte{0});
  }

  // Returns whether the cluster has ended. Most are one block that does so at once.
  WARPLAB_INLINE bool take_turn(Cluster& cluster) {
    for (const auto& block : cluster.blocks) {
      if (!run_block(*block)) return report_fault(cluster);
    }
    if (cluster.blocks.size() > 1 || !cluster.blocks[0]->live.empty()) return finish_turn(cluster);
    ++finished_;
    return true;
  }

  // Returns false after a fault.
  WARPLAB_INLINE bool run_block(Block& block) {
    if (block.live.empty()) return true;
    if (!context_.run(block)) return false;
    if (block.live.empty() && context_.observer != nullptr)
      context_.observer->on_block_end(context_);
    return true;
  }

  bool finish_turn(Cluster& cluster) {
    const auto any_block = [&](auto predicate) {
      return std::ranges::any_of(cluster.blocks,
                                 [&](const auto& block) { return predicate(*block); });
    };
    while (any_block([](Block& block) { return block.groups.has_runnable(); }) &&
           !any_block([](Block& block) { return !block.groups.yielded().empty(); })) {
      for (const auto& block : cluster.blocks) {
        if (!run_block(*block)) return report_fault(cluster);
      }
    }

    if (!any_block([](Block& block) { return !block.live.empty(); })) {
      ++finished_;
      return true;
    }
    if (any_block([](Block& block) {
          return block.groups.has_runnable() || !block.groups.yielded().empty();
        })) {
      return false;
    }
    for (const auto& block : cluster.blocks) {
      if (block->groups.waiting().empty()) continue;
      context_.block = block.get();
      context_.enter(*block->groups.waiting().front());
      if (release_stranded_lanes(context_)) return false;
    }
    return report_hang(cluster);
  }

  bool report_fault(const Cluster& cluster) {
    if (context_.fault)
      launch_.report(*context_.fault, launch_.cluster_grid.index_of(cluster.index));
    return false;
  }

  // Blames the first threads that spin, or failing that the first that wait in vain.
  bool report_hang(const Cluster& cluster) {
    for (const bool spinning : {true, false}) {
      for (const auto& block : cluster.blocks) {
        const auto& groups = spinning ? block->groups.yielded() : block->groups.waiting();
        if (groups.empty()) continue;
        context_.block = block.get();
        context_.enter(*groups.front());
        context_.fail(context_.group->pc, FaultKind::Hang, describe_hang(spinning),
                      context_.threads().first());
        return report_fault(cluster);
      }
    }
    return false;
  }

  static std::string describe_hang(bool spinning) {
    if (spinning) {
      return tr("this loop never ends: no running thread will change what it waits for",
                "这个循环永远不会结束：没有任何正在运行的线程会改变它所等待的值");
    }
    return tr("it waits at a barrier that the other threads never reach",
              "它在屏障处等待，但其他线程永远不会到达");
  }

  // A cluster that comes back to a state while memory stands still will do so for ever.
  bool repeats_itself(Cluster& cluster) const {
    const u64 state =
        fingerprint(cluster, context_.kernel.program().shared, launch_.config.dynamic_shared_bytes);
    auto& recent = cluster.recent_states;
    if (std::ranges::find(recent, state) != recent.end()) return true;
    if (recent.size() == kRememberedStates) recent.clear();
    recent.push_back(state);
    return false;
  }

  void look_for_hang(u64 epoch) {
    const bool changed =
        std::exchange(context_.made_progress, false) || launch_.environment.others_may_write();
    if (changed) launch_.advance_epoch();
    if (changed || epoch != watched_epoch_) {
      watched_epoch_ = launch_.epoch();
      declared_stuck_ = false;
      for (const auto& cluster : residents_) cluster->recent_states.clear();
      return;
    }
    const auto repeating = std::ranges::count_if(
        residents_, [&](const auto& cluster) { return repeats_itself(*cluster); });
    if (std::cmp_less(repeating, residents_.size())) return;
    if (!std::exchange(declared_stuck_, true)) launch_.declare_stuck(epoch);
    if (launch_.all_are_stuck()) report_hang(*residents_.front());
  }

  Launch::State& launch_;
  Workspace& workspace_;
  Context context_;
  const ThreadSet all_threads_;
  const bool uses_reserved_shared_ = launch_.kernel->uses_reserved_shared();
  std::vector<std::unique_ptr<Cluster>> residents_;
  u64 finished_ = 0;
  unsigned idle_passes_ = 0;
  u64 watched_epoch_ = ~u64{0};
  bool declared_stuck_ = false;
};

}  // namespace

void run_worker(Launch::State& launch, Observer* observer) {
  auto workspace = launch.kernel->take_workspace(launch.config.block);
  launch.join();
  Worker(launch, *workspace, observer).run();
  launch.leave();
  launch.kernel->keep_workspace(std::move(workspace));
}

}  // namespace warplab::exec
