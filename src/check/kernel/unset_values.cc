#include "check/kernel/unset_values.h"

#include "check/unset/byte_rules.h"

namespace warplab::check {
namespace {

using exec::Context;
using exec::kWarpSize;
using exec::LaneMask;
using exec::Op;
using exec::Operand;
using exec::Value;

Rule rule_of(const Op& probe) { return static_cast<Rule>(probe.sources[0].constant.base); }
unsigned number_of(const Op& probe) { return probe.sources[1].constant.base; }
std::span<const Operand> inputs_of(const Op& probe) { return probe.sources.subspan(kFirstProbed); }

bool are_set(const exec::View& context, std::span<const Operand> shadows) {
  return std::ranges::all_of(
      shadows, [&](const Operand& shadow) { return context.value(shadow) == Value{}; });
}

void set_results(const Context& context, const Op& probe) {
  for (const Operand& result : probe.results) context.set(result, {});
}

// Marks one thread's result; the others' stay as they are.
void mark_result(const Context& context, const Operand& result, unsigned thread, Marks marks) {
  if (marks == 0) return;
  if (!context.value(result).is_varying()) {
    context.block->registers.spell_out(context.slot(result), result.width, {}, context.threads());
    context.set(result, Value::varying());
  }
  context.write(result, thread, marks);
}

bool is_partly_set(const UnsetMap& unset, u64 offset, unsigned bytes) {
  for (unsigned byte = 0; byte < bytes; ++byte) {
    if (unset.get(offset + byte, 1) == kSet) return true;
  }
  return false;
}

// Whether every lane of every running warp is here, and names all the others.
bool whole_warps_shuffle(const exec::View& context, const Operand& mask) {
  const Value named = context.value(mask);
  if (!named.is_uniform() || static_cast<LaneMask>(named.base) != exec::kAllLanes) return false;
  for (const unsigned warp : context.threads().warps()) {
    if (context.threads().lanes(warp) != exec::kAllLanes) return false;
  }
  return true;
}

}  // namespace

bool UnsetValues::try_quickly(const Context& context, const Op& probe) {
  const Rule rule = rule_of(probe);
  const Operands inputs = inputs_of(probe);
  if (rule == Rule::Load || rule == Rule::Store) {
    memory_probe_ = &probe;
    probe_context_ = &context;
  }
  if (rule == Rule::Unset || !are_set(context, inputs.first(shadow_count(rule, inputs.size()))))
    return false;
  if (rule == Rule::BeforeShuffle) return whole_warps_shuffle(context, inputs[3]);
  if (rule == Rule::AfterShuffle && !state_.state_of(*context.block).shuffling.empty())
    return false;
  set_results(context, probe);
  return true;
}

void UnsetValues::run(const Context& context, const Op& probe) {
  switch (rule_of(probe)) {
    case Rule::Use:
      return check_use(context, probe, inputs_of(probe), static_cast<Purpose>(number_of(probe)));
    case Rule::Load:
    case Rule::Store:
      check_use(context, probe, inputs_of(probe).first(1), Purpose::Address);
      return set_results(context, probe);
    case Rule::Unset:
      return start_unset(context, probe);
    case Rule::BeforeShuffle:
      return offer_to_shuffle(context, probe);
    case Rule::AfterShuffle:
      return take_from_shuffle(context, probe);
    default:
      return compute(context, probe);
  }
}

void UnsetValues::compute(const Context& context, const Op& probe) {
  constexpr std::size_t kMostInputs = 16;
  const Operands inputs = inputs_of(probe).first(std::min(inputs_of(probe).size(), kMostInputs));
  const Rule rule = rule_of(probe);
  const SiteId site = state_.site(context, *probe.instruction);
  Marks any = 0;
  context.threads().for_each([&](unsigned thread) {
    std::array<u64, kMostInputs> in;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      in[index] = context.read(inputs[index], thread);
    }
    for (unsigned result = 0; result < probe.results.size(); ++result) {
      auto [marks, computed] =
          apply_rule(rule, number_of(probe), std::span(in).first(inputs.size()), result);
      if (computed) marks = state_.device.origins.computed(marks, site);
      context.write(probe.results[result], thread, marks);
      any |= marks;
    }
  });
  for (const Operand& result : probe.results) {
    context.set(result, any != 0 ? Value::varying() : Value{});
  }
}

void UnsetValues::start_unset(const Context& context, const Op& probe) {
  const SiteId site = state_.site(context, *probe.instruction);
  if (state_.device.sites[site].in_library()) return set_results(context, probe);
  const Mark mark = state_.device.origins.intern_variable(
      number_of(probe) != 0 ? std::optional(site) : std::nullopt);
  for (const Operand& result : probe.results) {
    context.set(result, {repeated(mark, result.width == exec::Width::Wide ? 8 : 4)});
  }
}

void UnsetValues::check_use(const Context& context, const Op& probe, Operands shadows,
                            Purpose purpose) {
  const SiteId site = state_.site(context, *probe.instruction);
  for (const Operand& shadow : shadows) {
    context.threads().for_each([&](unsigned thread) {
      accuse(first_mark(context.read(shadow, thread)), site, thread, purpose);
    });
  }
}

void UnsetValues::accuse(Mark mark, SiteId site, unsigned thread, Purpose purpose) {
  // Libraries let idle threads work on junk, and throw their results away.
  if (mark == kSet || state_.device.sites[site].in_library()) return;
  const Origin& origin = state_.device.origins[mark];
  if (Suspect* suspect =
          state_.suspect(Cause::UnsetUse, site, thread, origin.array, origin.read_at)) {
    suspect->origin = origin;
    suspect->purpose = purpose;
  }
}

void UnsetValues::offer_to_shuffle(const Context& context, const Op& probe) {
  const Operands in = inputs_of(probe);
  const auto mode = static_cast<exec::Shuffle>(number_of(probe));
  const SiteId site = state_.site(context, *probe.instruction);
  BlockState& block = *state_.block;
  block.shuffle.resize(round_up(state_.threads, kWarpSize));
  block.shuffling |= context.threads();
  context.threads().for_each([&](unsigned thread) {
    const auto word = [&](std::size_t index) {
      return static_cast<u32>(context.read(in[index], thread));
    };
    const unsigned lane = thread % kWarpSize;
    const i32 wanted = exec::shuffle_source(mode, lane, word(1), word(2));
    const unsigned source = wanted < 0 ? lane : wanted;
    // A lane that is missing from its own mask has been suspected of that already.
    const bool named = (word(3) >> source & 1) != 0 || (word(3) >> lane & 1) == 0;
    block.shuffle[thread] = {word(0), 0, static_cast<u8>(source), named, site};
  });
}

void UnsetValues::on_collective_release(unsigned warp, LaneMask lanes, LaneMask present) {
  BlockState& block = *state_.block;
  const LaneMask shuffling = block.shuffling.lanes(warp);
  for (const unsigned lane : SetBits(lanes & shuffling)) {
    BlockState::ShuffleLane& own = block.shuffle[warp * kWarpSize + lane];
    if (own.source_in_mask && ((present & shuffling) >> own.source & 1) != 0) {
      own.received = block.shuffle[warp * kWarpSize + own.source].offered;
    } else if (!state_.device.sites[own.site].in_library()) {
      own.received = repeated(
          state_.device.origins.intern({nullptr, own.source, own.site, own.site}), sizeof(u32));
    }
  }
}

void UnsetValues::take_from_shuffle(const Context& context, const Op& probe) {
  BlockState& block = *state_.block;
  set_results(context, probe);
  (context.threads() & block.shuffling).for_each([&](unsigned thread) {
    mark_result(context, probe.results[0], thread, block.shuffle[thread].received);
  });
  block.shuffling -= context.threads();
}

const Op* UnsetValues::probe_of(const exec::Access& access) const {
  const bool matches =
      memory_probe_ != nullptr && memory_probe_[1].instruction == &access.instruction;
  return matches ? memory_probe_ : nullptr;
}

bool UnsetValues::stores_unset(const exec::View& context, const exec::Access& store) const {
  const Op* probe = probe_of(store);
  return probe != nullptr && !are_set(context, inputs_of(*probe));
}

void UnsetValues::follow(const exec::View& context, const RegionAccess& access) {
  if (access.facts.is_asynchronous) return follow_copy(access);
  const Op* probe = probe_of(access.access);
  UnsetMap& unset = access.region.unset;
  const AccessKind kind = access.access.kind;
  if (kind == AccessKind::Write && stores_unset(context, access.access))
    return store(context, access, *probe);
  if (unset.all_set()) return;
  const Footprint& footprint = access.footprint;
  if (kind == AccessKind::Read) {
    if (probe != nullptr && !unset.all_set(footprint)) load(access, *probe);
    return;
  }
  if (access.facts.accumulates) {
    if (unset.all_set(footprint)) return;
    footprint.threads.for_each([&](unsigned thread) {
      const u64 offset = footprint.offsets[thread];
      const unsigned bytes = std::min(footprint.size, 8U);
      if (access.facts.compares_and_swaps && is_partly_set(unset, offset, bytes)) return;
      const Marks marks = read_marks(access, offset, bytes);
      accuse(first_mark(marks), access.site, thread, Purpose::Atomic);
    });
  }
  unset.set(footprint);
}

void UnsetValues::follow_copy(const RegionAccess& access) {
  const Footprint& footprint = access.footprint;
  const auto for_each_half = [&](unsigned thread, auto visit) {
    for (unsigned done = 0; done < footprint.size; done += sizeof(Marks)) {
      visit(done / sizeof(Marks), footprint.offsets[thread] + done,
            std::min(footprint.size - done, 8U));
    }
  };
  if (!access.facts.writes()) {
    return footprint.threads.for_each([&](unsigned thread) {
      auto& piece = copied_[thread].emplace_back();
      for_each_half(thread, [&](std::size_t half, u64 offset, unsigned bytes) {
        piece[half] = read_marks(access, offset, bytes);
      });
    });
  }
  if (!access.region.unset.all_set()) access.region.unset.set(footprint);
  if (copied_.empty()) return;
  footprint.threads.for_each([&](unsigned thread) {
    const auto pieces = copied_.find(thread);
    if (pieces == copied_.end()) return;
    if (!access.region.array->host_visible()) {
      for_each_half(thread, [&](std::size_t half, u64 offset, unsigned bytes) {
        access.region.unset.put(offset, bytes, pieces->second.front()[half]);
      });
    }
    pieces->second.pop_front();
    if (pieces->second.empty()) copied_.erase(pieces);
  });
}

Marks UnsetValues::read_marks(const RegionAccess& access, u64 offset, unsigned bytes) {
  const ArrayPtr& array = access.region.array;
  return change_marks(access.region.unset.get(offset, bytes), [&](Mark mark) {
    if (mark != kNeverWritten) return mark;
    if (array->is_shared() && access.facts.in_library()) return kSet;
    return state_.device.origins.intern({array, offset, access.site});
  });
}

void UnsetValues::load(const RegionAccess& access, const Op& probe) {
  const unsigned bytes = number_of(probe);
  if (bytes == 0) return sample(access, probe);
  for (std::size_t part = 0; part < probe.results.size(); ++part) {
    access.footprint.threads.for_each([&](unsigned thread) {
      const u64 offset = access.footprint.offsets[thread] + part * bytes;
      // A compare-and-swap of a byte or a half only writes back the rest of its word.
      if (access.facts.role.starts_swap && is_partly_set(access.region.unset, offset, bytes))
        return;
      mark_result(*probe_context_, probe.results[part], thread, read_marks(access, offset, bytes));
    });
  }
}

// Which channel gives which result is not followed, so a texel with any set byte counts as set.
void UnsetValues::sample(const RegionAccess& access, const Op& probe) {
  access.footprint.threads.for_each([&](unsigned thread) {
    const u64 offset = access.footprint.offsets[thread];
    if (is_partly_set(access.region.unset, offset, access.footprint.size)) return;
    const Marks marks = repeated(first_mark(read_marks(access, offset, 1)), sizeof(u32));
    for (const Operand& result : probe.results) mark_result(*probe_context_, result, thread, marks);
  });
}

void UnsetValues::store(const exec::View& context, const RegionAccess& access, const Op& probe) {
  DeviceState& device = state_.device;
  const Array& array = *access.region.array;
  const unsigned bytes = number_of(probe);
  const Operands values = inputs_of(probe).subspan(1, access.access.size / bytes);
  for (std::size_t part = 0; part < values.size(); ++part) {
    access.footprint.threads.for_each([&](unsigned thread) {
      Marks marks = context.read(values[part], thread) & low_bits(8 * bytes);
      Mark result = array.is_shared() ? kSet : device.origins.first_computed(marks);
      // Structures are copied with their unset members, but one unset variable is a mistake.
      if (!array.is_shared() && access.facts.role.stores_alone && !access.facts.in_library() &&
          marks == repeated(first_mark(marks), bytes) &&
          device.origins[first_mark(marks)].array == device.origins.variable) {
        result = first_mark(marks);
      }
      if (result != kSet && access.facts.in_library()) {
        device.holds_unset_results = true;
      } else if (result != kSet) {
        accuse(result, access.site, thread, Purpose::Store);
        marks = 0;
      }
      if (array.host_visible()) return;
      access.region.unset.put(access.footprint.offsets[thread] + part * bytes, bytes, marks);
    });
  }
}

void UnsetValues::on_local_access(const exec::View& context, const exec::Access& access,
                                  SiteId site, Span span) {
  const Op* probe = probe_of(access);
  LocalMarks& held = state_.block->local_marks;
  const bool stores = access.kind != AccessKind::Read;
  const bool stores_unset = stores && this->stores_unset(context, access);
  if (!stores_unset && ((!stores && probe == nullptr) || held.all_set(span))) return;
  if (stores && !stores_unset && access.addresses.is_uniform() &&
      access.threads == state_.whole_block && access.size % kWordBytes == 0) {
    return held.set(span);
  }
  const unsigned bytes = probe != nullptr ? number_of(*probe) : std::min(access.size, kWordBytes);
  if (access.size == kWordBytes && !stores_unset) {
    if (stores) return held.set(access.threads, access.addresses);
    if (held.all_set(access.threads, access.addresses)) return;
  }
  const auto named = [&](Mark mark) {
    if (mark != kNeverWritten) return mark;
    Origins& origins = state_.device.origins;
    return state_.device.sites[site].in_library() ? kSet
                                                  : origins.intern({origins.local_array, 0, site});
  };
  for (unsigned part = 0; part < access.size / bytes; ++part) {
    access.threads.for_each([&](unsigned thread) {
      const u64 address = access.addresses[thread] + u64{part} * bytes;
      if (stores) {
        held.put(address, bytes, thread,
                 stores_unset ? context.read(inputs_of(*probe)[1 + part], thread) : 0);
      } else if (const Marks marks = held.get(address, bytes, thread); marks != 0) {
        mark_result(*probe_context_, probe->results[part], thread, change_marks(marks, named));
      }
    });
  }
}

void UnsetValues::on_lending(const Context& context, const Op& probe) {
  constexpr u64 kMostFilled = 64;
  LocalMarks& held = state_.state_of(*context.block).local_marks;
  for (const Operand& argument : inputs_of(probe)) {
    if (argument.width != exec::Width::Wide) continue;
    context.threads().for_each([&](unsigned thread) {
      const exec::Place place = exec::locate(exec::Space::Generic, context.read(argument, thread));
      if (place.space != exec::Space::Local) return;
      const u64 end = std::min<u64>(place.address + kMostFilled, context.group->frame.local_top);
      for (u64 address = place.address; address < end; ++address) held.put(address, 1, thread, 0);
    });
  }
}

}  // namespace warplab::check
