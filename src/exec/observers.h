#pragma once

#include <vector>

#include "exec/observer.h"

namespace warplab::exec {

// Several observers of one worker. Lower the kernel with all their needs merged; each then hears
// of what it asked for, in the order of their adding.
class Observers final : public Observer {
 public:
  void add(Observer& observer, lower::Instrumentation needs) {
    members_.push_back({&observer, std::move(needs)});
  }

  void on_block_start(const View& view) override { tell(&Observer::on_block_start, view); }
  void on_block_end(const View& view) override { tell(&Observer::on_block_end, view); }
  void on_exit(const View& view, const ThreadSet& threads) override {
    tell(&Observer::on_exit, view, threads);
  }
  void on_access(const View& view, const Access& access) override {
    for (const auto& [observer, needs] : members_) {
      if (needs.memory_accesses) observer->on_access(view, access);
    }
  }
  bool on_compiled_access(const View& view, const Access& access) override {
    return std::ranges::all_of(members_, [&](const Member& member) {
      return !member.needs.memory_accesses || member.observer->on_compiled_access(view, access);
    });
  }
  void on_fence(const View& view, const lower::Instruction& fence) override {
    tell(&Observer::on_fence, view, fence);
  }
  void on_probe(Context& context, const Op& probe) override {
    for (const auto& [observer, needs] : members_) {
      if (std::ranges::count(needs.rewrites, probe.instruction->added_by) != 0)
        observer->on_probe(context, probe);
    }
  }
  bool keeps_output_of(const View& view, unsigned thread) override {
    return std::ranges::all_of(members_, [&](const Member& member) {
      return member.observer->keeps_output_of(view, thread);
    });
  }
  void on_basic_block(const View& view, const lower::BasicBlock& block) override {
    for (const auto& [observer, needs] : members_) {
      if (needs.basic_blocks) observer->on_basic_block(view, block);
    }
  }
  void on_divergence(const View& view, const lower::Instruction& branch, u32 warps) override {
    tell(&Observer::on_divergence, view, branch, warps);
  }
  void on_barrier_arrival(const View& view, const lower::Instruction& barrier, unsigned id,
                          const ThreadSet& threads) override {
    tell(&Observer::on_barrier_arrival, view, barrier, id, threads);
  }
  void on_barrier_release(const View& view, unsigned id, const ThreadSet& arrived,
                          const ThreadSet& released) override {
    tell(&Observer::on_barrier_release, view, id, arrived, released);
  }
  void on_cluster_release(const View& view) override { tell(&Observer::on_cluster_release, view); }
  void on_collective_arrival(const View& view, const Op& op) override {
    tell(&Observer::on_collective_arrival, view, op);
  }
  void on_collective_release(const View& view, const Op& op, unsigned warp,
                             LaneMask lanes) override {
    tell(&Observer::on_collective_release, view, op, warp, lanes);
  }

 private:
  struct Member {
    Observer* observer;
    lower::Instrumentation needs;
  };

  void tell(auto event, const auto&... arguments) {
    for (const Member& member : members_) (member.observer->*event)(arguments...);
  }

  std::vector<Member> members_;
};

}  // namespace warplab::exec
