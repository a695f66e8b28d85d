#include <algorithm>
#include <utility>

#include "exec/context.h"
#include "exec/copies_in_flight.h"
#include "exec/launch_state.h"
#include "exec/waiting/synchronize.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

// Blocks that wait get this many turns before more are started beside them.
constexpr unsigned kPassesBeforeAdmitting = 2;
constexpr unsigned kPassesBeforeSuspicion = 16;
constexpr std::size_t kRememberedStates = 64;
// Enough for the blocks of a shuffled launch to interleave.
constexpr std::size_t kDriftingClusters = 32;
// Blocks that each wait for the one before take the square of this in turns.
constexpr u64 kLargestWave = 256;

// Dividing would take a tenth of a light block's time.
Dim3 after(Dim3 at, Dim3 extent) {
  if (at.x + 1 != extent.x) return {at.x + 1, at.y, at.z};
  return at.y + 1 != extent.y ? Dim3{0, at.y + 1, at.z} : Dim3{0, 0, at.z + 1};
}

}  // namespace

// Takes clusters from the launch and runs each until it ends. Those that stop to wait stay
// resident and get further turns, in a fixed order, while later ones start.
class Launch::Worker::Schedule {
 public:
  Schedule(State& launch, Observer* observer)
      : launch_(launch),
        workspace_(launch.kernel->take_workspace(launch.config.block)),
        context_(*launch.kernel, launch.config, launch.memory, launch.environment, *workspace_,
                 observer),
        all_threads_(ThreadSet::first_threads(workspace_->threads())) {
    launch_.join();
  }
  ~Schedule() {
    context_.backend.reset();
    launch_.leave();
    launch_.kernel->keep_workspace(std::move(workspace_));
  }

  Stop resume(i64 budget) {
    context_.budget = budget;
    const Stop stop = make_passes();
    context_.deferred_adds.apply();
    return stop;
  }

 private:
  Stop make_passes() {
    while (true) {
      if (!pass_.begun) pass_ = {.begun = true, .epoch = launch_.epoch()};
      const bool completed = resume_residents() && start_more();
      const u64 finished = std::exchange(finished_, 0);
      launch_.finish(finished);
      pass_.finished |= finished != 0;
      if (launch_.has_fault()) return Stop::Faulted;
      pass_.started = !completed;
      if (!completed) return Stop::OutOfBudget;

      pass_.begun = false;
      const bool moved = std::exchange(context_.drifted, false) || pass_.finished;
      idle_passes_ = moved ? 0 : idle_passes_ + 1;
      // If the card is full, the workers that fill it will start the rest.
      if (residents_.empty() && !pass_.admitted) return Stop::Finished;
      if (!moved && !pass_.admitted) break;
      context_.note_progress();
    }
    if (idle_passes_ >= kPassesBeforeSuspicion) look_for_hang(pass_.epoch);
    return launch_.has_fault() ? Stop::Faulted : Stop::Waiting;
  }

  enum class Turn : u8 { Ended, Waits, OutOfBudget };

  // One turn for each resident cluster, and then perhaps for some new ones.
  struct Pass {
    bool begun = false;
    u64 epoch = 0;
    std::size_t next_resident = 0;
    std::optional<State::Claim> claim;
    // The budget ran out in the next cluster's turn.
    bool started = false;
    bool admitted = false;
    bool finished = false;
  };

  // A shuffled launch mixes its blocks' turns for as long as they move.
  bool interleaves() const { return launch_.config.shuffle && idle_passes_ == 0; }

  // These two return false if the budget ran out.
  bool resume_residents() {
    if (pass_.claim) return true;
    for (; pass_.next_resident < residents_.size() && !context_.fault; ++pass_.next_resident) {
      std::unique_ptr<Cluster>& cluster = residents_[pass_.next_resident];
      if (!std::exchange(pass_.started, false) && interleaves() && context_.dice.roll() % 2 == 0)
        continue;
      const Turn turn = take_turn(*cluster);
      if (turn == Turn::OutOfBudget) return false;
      if (turn == Turn::Waits) continue;
      if (!workspace_->spare_cluster) workspace_->spare_cluster = std::move(cluster);
      cluster = nullptr;
    }
    std::erase(residents_, nullptr);
    const bool admits = residents_.empty() || idle_passes_ >= kPassesBeforeAdmitting ||
                        (interleaves() && residents_.size() < kDriftingClusters);
    pass_.claim = admits && !context_.fault ? launch_.claim() : State::Claim{};
    pass_.admitted = pass_.claim->next != pass_.claim->end;
    return true;
  }

  bool start_more() {
    auto& [next, end] = *pass_.claim;
    auto& spare = workspace_->spare_cluster;
    const Dim3 grid = launch_.cluster_grid;
    // A shuffled launch claims one at a time.
    const auto& seed = launch_.config.shuffle;
    const u64 first =
        seed && next != end
            ? shuffled_turn(next, grid.volume(), std::min(launch_.capacity(), kLargestWave), *seed)
            : next;
    bool left_tidy = false;
    for (Dim3 at = grid.position(first); next != end && launch_.may_start(next);
         ++next, at = after(at, grid)) {
      if (!spare) spare = std::make_unique<Cluster>();
      if (std::exchange(pass_.started, false)) {
        // It goes on where the budget ran out.
      } else if (offers_blocks_ && context_.budget > 1 && context_.backend->takes_block()) {
        left_tidy = start_in_backend(*spare, at, left_tidy);
        if (left_tidy) continue;
      } else {
        start(*spare, at);
        left_tidy = false;
      }
      const Turn turn = take_turn(*spare);
      if (turn == Turn::Ended) continue;
      if (turn == Turn::OutOfBudget) return false;
      residents_.push_back(std::exchange(spare, nullptr));
    }
    return true;
  }

  // Returns whether the block has ended there. It then leaves so little behind that the next one
  // can be told that it `follows_one`, and skip most of a start.
  WARPLAB_INLINE bool start_in_backend(Cluster& cluster, Dim3 at, bool follows_one) {
    if (follows_one) {
      cluster.index = at;
      renew(*context_.block, at);
      if (context_.observer != nullptr) announce_start();
    } else {
      start(cluster, at);
      context_.switch_to(*cluster.blocks[0]);
      context_.enter(*context_.block->groups.take_next());
    }
    if (!context_.run_in_backend(follows_one)) return false;
    if (const auto copies = std::exchange(cluster.copies, nullptr))
      copies->block_ended(*context_.block);
    if (context_.observer != nullptr) context_.observer->on_block_end(context_);
    ++finished_;
    return true;
  }

  void announce_start() {
    context_.block->live = context_.group->threads = all_threads_;
    context_.observer->on_block_start(context_);
  }

  WARPLAB_INLINE void start(Cluster& cluster, Dim3 at) {
    const Dim3 shape = launch_.cluster_shape;
    cluster.index = at;
    cluster.recent_states.clear();
    cluster.copies.reset();
    cluster.blocks.resize(shape.volume());
    for (u32 rank = 0; rank < cluster.blocks.size(); ++rank) {
      auto& block = cluster.blocks[rank];
      if (!block) block = std::make_unique<Block>(cluster, workspace_->threads());
      const Dim3 within = rank == 0 ? Dim3{0, 0, 0} : shape.position(rank);
      block->cluster_rank = rank;
      start(*block,
            {at.x * shape.x + within.x, at.y * shape.y + within.y, at.z * shape.z + within.z});
    }
  }

  WARPLAB_INLINE void start(Block& block, Dim3 index) {
    const lower::Function& entry = context_.kernel.program().functions[0];
    block.live = all_threads_;
    block.drifts = 0;
    block.rendezvous.clear();
    block.registers.reserve(entry.slot_count);
    block.shared.grow_to(shared_extent(context_.kernel, launch_.config));
    block.local.reserve(entry.frame_bytes);
    renew(block, index);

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

  WARPLAB_INLINE void renew(Block& block, Dim3 index) {
    block.index = index;
    block.linear_index = launch_.config.grid.index_of(index);
    block.ticks = 0;
    if (has_memory_) clear_memory(block);
  }

  void clear_memory(Block& block) {
    const lower::SharedLayout& layout = context_.kernel.program().shared;
    std::byte* shared = block.shared.data();
    if (uses_reserved_shared_) std::memset(shared, 0, lower::kReservedSharedBytes);
    for (const auto& variable : layout.variables) clear({shared + variable.address, variable.size});
    if (const u32 bytes = launch_.config.dynamic_shared_bytes)
      clear({shared + layout.dynamic.address, bytes});
    if (const u32 bytes = context_.kernel.program().functions[0].frame_bytes)
      clear(block.local.first(bytes));
  }

  // A GPU leaves junk there. Zeros make a result independent of which block came before.
  void clear(std::span<std::byte> memory) {
    if (launch_.config.shuffle) return context_.dice.fill(memory);
    std::memset(memory.data(), 0, memory.size());
  }

  // Most clusters are one block that ends at once.
  WARPLAB_INLINE Turn take_turn(Cluster& cluster) {
    do {
      for (; next_block_ < cluster.blocks.size(); ++next_block_) {
        if (!run_block(*cluster.blocks[next_block_]))
          return context_.fault ? report_fault(cluster) : Turn::OutOfBudget;
      }
      next_block_ = 0;
      if (!any_block(cluster, [](Block& block) { return !block.live.empty(); })) {
        ++finished_;
        return Turn::Ended;
      }
    } while (any_block(cluster, [](Block& block) { return block.groups.has_runnable(); }) &&
             !any_block(cluster, [](Block& block) { return !block.groups.yielded().empty(); }));
    return wait_or_hang(cluster);
  }

  WARPLAB_INLINE static bool any_block(const Cluster& cluster, auto predicate) {
    for (const auto& block : cluster.blocks) {
      if (predicate(*block)) return true;
    }
    return false;
  }

  WARPLAB_INLINE bool run_block(Block& block) {
    if (block.live.empty()) return true;
    if (!context_.run(block)) return false;
    if (!block.live.empty()) return true;
    if (block.cluster.copies) block.cluster.copies->block_ended(block);
    if (context_.observer != nullptr) context_.observer->on_block_end(context_);
    return true;
  }

  Turn wait_or_hang(Cluster& cluster) {
    if (any_block(cluster, [](Block& block) { return !block.groups.yielded().empty(); }))
      return Turn::Waits;
    for (const auto& block : cluster.blocks) {
      if (block->groups.waiting().empty()) continue;
      context_.block = block.get();
      context_.enter(*block->groups.waiting().front());
      if (release_stranded_lanes(context_)) return Turn::Waits;
    }
    return report_hang(cluster);
  }

  Turn report_fault(const Cluster& cluster) {
    if (context_.fault)
      launch_.report(*context_.fault, launch_.cluster_grid.index_of(cluster.index));
    return Turn::Waits;
  }

  // Blames the first threads that spin, or failing that the first that wait in vain.
  Turn report_hang(const Cluster& cluster) {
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
    return Turn::Waits;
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

  State& launch_;
  std::unique_ptr<Workspace> workspace_;
  Context context_;
  const ThreadSet all_threads_;
  const bool uses_reserved_shared_ = launch_.kernel->uses_reserved_shared();
  const bool has_memory_ = uses_reserved_shared_ || launch_.config.dynamic_shared_bytes != 0 ||
                           !launch_.kernel->program().shared.variables.empty() ||
                           launch_.kernel->program().functions[0].frame_bytes != 0;
  const bool offers_blocks_ = context_.backend && launch_.cluster_shape.volume() == 1;
  std::vector<std::unique_ptr<Cluster>> residents_;
  Pass pass_;
  // Of the cluster whose turn it is.
  std::size_t next_block_ = 0;
  u64 finished_ = 0;
  unsigned idle_passes_ = 0;
  u64 watched_epoch_ = ~u64{0};
  bool declared_stuck_ = false;
};

Launch::Worker::Worker(Launch& launch, Observer* observer)
    : schedule_(std::make_unique<Schedule>(*launch.state_, observer)) {}

Launch::Worker::~Worker() = default;

Stop Launch::Worker::resume(i64 budget) { return schedule_->resume(budget); }

}  // namespace warplab::exec
