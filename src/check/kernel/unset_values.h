#pragma once

#include "check/kernel/launch_state.h"

namespace warplab::check {

// Follows unset bytes through registers and memory, by running the probes of probes.h, and
// suspects the threads that let one decide something.
class UnsetValues {
 public:
  explicit UnsetValues(LaunchState& state) : state_(state) {}

  // Runs a probe if no unset value is involved, as is usual. This alone needs no lock.
  bool try_quickly(const exec::Context& context, const exec::Op& probe);
  void run(const exec::Context& context, const exec::Op& probe);

  void on_access(const exec::View& context, const RegionAccess& access) {
    if (access.access.kind != AccessKind::Read || !access.region.unset.all_set()) {
      follow(context, access);
    }
  }
  // Whether a store's address or any of its values is unset.
  bool stores_unset(const exec::View& context, const exec::Access& store) const;
  void on_local_access(const exec::View& context, const exec::Access& access, SiteId site,
                       Span span);
  // A function outside the PTX may fill what its arguments point to, unobserved.
  void on_lending(const exec::Context& context, const exec::Op& probe);
  // These lanes go on from a collective at which the lanes `present` have arrived.
  void on_collective_release(unsigned warp, exec::LaneMask lanes, exec::LaneMask present);

 private:
  using Operands = std::span<const exec::Operand>;

  void compute(const exec::Context& context, const exec::Op& probe);
  void start_unset(const exec::Context& context, const exec::Op& probe);
  void check_use(const exec::Context& context, const exec::Op& probe, Operands shadows,
                 Purpose purpose);
  void offer_to_shuffle(const exec::Context& context, const exec::Op& probe);
  void take_from_shuffle(const exec::Context& context, const exec::Op& probe);

  // The probe that stands before this instruction, if it has one.
  const exec::Op* probe_of(const exec::Access& access) const;
  void follow(const exec::View& context, const RegionAccess& access);
  void follow_copy(const RegionAccess& access);
  void load(const RegionAccess& access, const exec::Op& probe);
  void sample(const RegionAccess& access, const exec::Op& probe);
  void store(const exec::View& context, const RegionAccess& access, const exec::Op& probe);
  Marks read_marks(const RegionAccess& access, u64 offset, unsigned bytes);
  void accuse(Mark mark, SiteId site, unsigned thread, Purpose purpose);

  LaunchState& state_;
  // By thread, what an asynchronous copy has read and is about to write, in pieces of 16 bytes.
  std::map<unsigned, std::deque<std::array<Marks, 2>>> copied_;
  // A load's probe sets its results only once the access is known.
  const exec::Op* memory_probe_ = nullptr;
  const exec::Context* probe_context_ = nullptr;
};

}  // namespace warplab::check
