#include "jit/lane_loop.h"

#include <algorithm>
#include <cstddef>

#include "exec/numeric/floats.h"
#include "exec/rows.h"

namespace warplab::jit {
namespace {

using enum x86::Inst::Id;
using exec::kRunLength;

constexpr i32 kVectorBytes = 32;
// Smaller allocations are taken to be in cache.
constexpr u64 kWorthPrefetching = u64{2} << 20;

// The lanes of one round. A predicate's are 32 bits of ones or zeros.
using Lanes = std::vector<x86::Ymm>;

class LaneLoop {
 public:
  LaneLoop(VectorCode& code, ScalarCode& scalars, const Piece& piece, const exec::Context& context)
      : code_(code),
        as_(code.as),
        scalars_(scalars),
        piece_(piece),
        plan_(piece.plan),
        context_(context),
        nodes_(plan_.nodes) {
    // More runs in a round hide latency and the loop's own cost, as long as registers last.
    constexpr int kFewSteps = 6;
    runs_ = std::ranges::count(plan_.steps, false, &Step::is_scalar) <= kFewSteps ? 4 : 2;
    for (const Step& step : plan_.steps) {
      for (const Symbol& result : step.results) {
        if (result.is_varying() && result.width == Width::Wide) runs_ = 1;
      }
      if (step.kind == Step::Kind::Gather) runs_ = 1;
    }
  }

  void emit() {
    const asmjit::Label round = as_.newLabel();
    const asmjit::Label next = as_.newLabel();
    registers_ = scalars_.argument(offsetof(Arguments, registers));
    run_ = scalars_.argument(offsetof(Arguments, first_run));
    const x86::Gp running = scalars_.argument(offsetof(Arguments, lanes));
    as_.bind(round);
    mask_ = read_bits(x86::ptr(running, run_));
    as_.test(mask_, mask_);
    as_.jz(next);
    row_ = as_.newGpq();
    as_.imul(row_, run_, kVectorBytes);
    for (const Step& step : plan_.steps) {
      if (step.kind == Step::Kind::Lanewise) lanewise(step);
      if (step.kind == Step::Kind::Load) load(step);
      if (step.kind == Step::Kind::Gather) gather(step);
    }
    write_results();
    as_.bind(next);
    as_.add(run_, runs_);
    as_.cmp(run_, x86::qword_ptr(scalars_.arguments, offsetof(Arguments, end_run)));
    as_.jb(round);
  }

 private:
  struct Write {
    x86::Mem to;
    x86::Ymm lanes;
    // Which of a mask's registers covers it.
    i32 part = 0;
    bool wide = false;
    bool needs_mask = false;
    bool is_register = true;
  };

  i32 parts(Width width) const { return runs_ * (width == Width::Wide ? 2 : 1); }

  x86::Mem bits_at(x86::Mem place) const {
    place.setSize(runs_);
    return place;
  }
  x86::Gp read_bits(const x86::Mem& place) {
    const x86::Gp bits = as_.newGpd();
    as_.emit(runs_ == 4 ? kIdMov : kIdMovzx, bits, bits_at(place));
    return bits;
  }

  Lanes spread(const x86::Gp& bits) {
    const x86::Ymm all = as_.newYmm();
    as_.vmovd(all.xmm(), bits);
    as_.vpbroadcastd(all, all.xmm());
    const x86::Gp table = scalars_.address_of(exec::kLaneBit.data());
    Lanes lanes;
    for (i32 run = 0; run < runs_; ++run) {
      const x86::Mem own = x86::ymmword_ptr(table, run * kVectorBytes);
      lanes.push_back(code_.apply(kIdVpcmpeqd, code_.apply(kIdVpand, all, own), own));
    }
    return lanes;
  }

  Lanes widen(const Lanes& narrow, bool has_sign) {
    Lanes wide;
    for (const x86::Ymm& run : narrow) {
      for (const int which : {0, 1}) {
        const x86::Xmm four = code_.half(run, which);
        as_.emit(has_sign ? kIdVpmovsxdq : kIdVpmovzxdq, wide.emplace_back(as_.newYmm()), four);
      }
    }
    return wide;
  }

  // In an array with an element for each thread of the block.
  x86::Mem by_thread(const x86::Gp& array, std::ptrdiff_t offset, Width width, i32 part) const {
    if (width == Width::Predicate) return x86::ptr(array, run_, 0, static_cast<i32>(offset));
    return x86::ymmword_ptr(array, row_, width == Width::Wide ? 1 : 0,
                            static_cast<i32>(offset) + part * kVectorBytes);
  }
  x86::Mem in_slot(const exec::Operand& operand, i32 part) const {
    return by_thread(registers_, offset_of(context_, operand), operand.width, part);
  }

  x86::Ymm read(const x86::Mem& from) {
    const x86::Ymm lanes = as_.newYmm();
    as_.vmovups(lanes, from);
    return lanes;
  }

  Lanes read_input(u32 node) {
    const auto input =
        std::ranges::find(plan_.inputs, node, [](const Binding& each) { return each.symbol.node; });
    if (input->operand.width == Width::Predicate)
      return spread(read_bits(in_slot(input->operand, 0)));
    Lanes lanes;
    for (i32 part = 0; part < parts(input->operand.width); ++part)
      lanes.push_back(read(in_slot(input->operand, part)));
    return lanes;
  }

  Lanes spell_out_predicate(const Symbol& symbol) {
    const x86::Gp bits = as_.newGpd();
    x86::Mem base = scalars_.base_in_frame(symbol);
    base.setSize(4);
    as_.mov(bits, base);
    as_.and_(bits, 1);
    as_.neg(bits);
    if (!symbol.is_uniform()) {
      as_.xor_(bits,
               read_bits(x86::ptr(scalars_.address_of(symbol.pattern->odd_lanes.data()), run_)));
    }
    return spread(bits);
  }

  Lanes lanes_of(const Symbol& symbol) {
    if (symbol.is_varying()) {
      if (nodes_[symbol.node].empty()) nodes_[symbol.node] = read_input(symbol.node);
      return nodes_[symbol.node];
    }
    if (symbol.width == Width::Predicate) return spell_out_predicate(symbol);
    const bool wide = symbol.width == Width::Wide;
    Lanes lanes(parts(symbol.width), code_.broadcast(scalars_.base_in_frame(symbol), wide));
    if (symbol.is_uniform()) return lanes;
    const x86::Gp offsets = wide ? scalars_.address_of(exec::offsets_of<u64>(*symbol.pattern))
                                 : scalars_.address_of(exec::offsets_of<u32>(*symbol.pattern));
    for (i32 part = 0; x86::Ymm & each : lanes) {
      each = code_.apply(wide ? kIdVpaddq : kIdVpaddd, each,
                         by_thread(offsets, 0, symbol.width, part++));
    }
    return lanes;
  }

  Lanes wide_lanes_of(const Symbol& symbol, bool has_sign) {
    if (symbol.width == Width::Wide) return lanes_of(symbol);
    if (symbol.width == Width::Predicate || !symbol.is_constant()) {
      return widen(lanes_of(symbol), has_sign || symbol.width == Width::Predicate);
    }
    const u64 bits = has_sign ? sign_extend(symbol.addend, 32) : symbol.addend & low_bits(32);
    return lanes_of({.addend = bits});
  }

  const Lanes& wide_mask() {
    if (wide_mask_.empty()) wide_mask_ = widen(spread(mask_), true);
    return wide_mask_;
  }

  void lanewise(const Step& step) {
    const bool wide = step.results[0].width == Width::Wide;
    std::array<Lanes, 3> in;
    for (std::size_t index = 0; index < step.sources.size(); ++index) {
      const Symbol& source = step.sources[index];
      in[index] = wide ? wide_lanes_of(source, ptx::is_signed(*step.op->instruction->type()))
                       : lanes_of(source);
    }
    Lanes& out = nodes_[step.results[0].node];
    for (std::size_t part = 0; part < in[0].size(); ++part) {
      const auto source = [&](int index) {
        return in[index].empty() ? x86::Ymm{} : in[index][part];
      };
      x86::Ymm result = as_.newYmm();
      step.operation->emit(code_, {result, source(0), source(1), source(2)});
      if (step.operation->makes_nans && !wide && !step.op->instruction->any_nan_will_do) {
        result =
            code_.select(code_.is_nan(result), code_.constant(exec::numeric::kSingleNan), result);
      }
      out.push_back(result);
    }
    if (step.operation->makes_nans && wide && nan_may_show(step.results[0].node)) {
      for (std::size_t part = 0; part < out.size(); ++part) {
        const x86::Ymm nans = as_.newYmm();
        as_.vcmppd(nans, out[part], out[part], x86::VCmpImm::kUNORD_Q);
        as_.vtestpd(nans, wide_mask()[part]);
        as_.jnz(scalars_.give_up);
      }
    }
  }

  // Arithmetic on doubles passes a NaN on, so only the ends of its chains need looking at.
  bool nan_may_show(u32 node) const {
    const auto reads = [&](const Step& step) {
      const bool passes_on = step.kind == Step::Kind::Lanewise && step.operation->makes_nans;
      return !passes_on &&
             std::ranges::find(step.sources, node, &Symbol::node) != step.sources.end();
    };
    return std::ranges::any_of(plan_.steps, reads) ||
           std::ranges::any_of(plan_.outputs,
                               [&](const Binding& output) { return output.symbol.node == node; });
  }

  // Where each run's first lane finds the group's address.
  const std::vector<x86::Mem>& places_of(std::size_t index) {
    const auto [known, is_new] = places_.try_emplace(index);
    std::vector<x86::Mem>& places = known->second;
    if (!is_new) return places;
    const AccessGroup& group = plan_.groups[index];
    const Pattern& pattern = *group.address.pattern;
    for (i32 run = 0; run < runs_; ++run) {
      if (const auto gap = gap_before(pattern, run)) {
        places.push_back(places.back().cloneAdjusted(*gap));
        continue;
      }
      const x86::Gp pointer = as_.newGpq();
      as_.mov(pointer, scalars_.origin(index));
      as_.add(pointer, run_offset(pattern, run));
      places.push_back(x86::ptr(pointer));
    }
    prefetch(index, places);
    return places;
  }

  // From the run before, if that is short and the same in every round.
  std::optional<i64> gap_before(const Pattern& pattern, i32 run) const {
    constexpr i64 kLongestGap = 1 << 24;
    if (run == 0) return std::nullopt;
    const std::vector<i64>& offsets = pattern.run_offsets;
    const i64 gap = offsets[run] - offsets[run - 1];
    for (std::size_t at = run; at < offsets.size(); at += runs_) {
      if (offsets[at] - offsets[at - 1] != gap) return std::nullopt;
    }
    return std::abs(gap) < kLongestGap ? std::optional(gap) : std::nullopt;
  }

  x86::Gp run_offset(const Pattern& pattern, i32 run) {
    x86::Gp& offset = run_offsets_[{&pattern, run}];
    if (!offset.isValid()) {
      offset = scalars_.address_of(&pattern.run_offsets[run]);
      as_.mov(offset, x86::qword_ptr(offset, run_, 3));
    }
    return offset;
  }

  // An access tends to move by the same step from block to block, or round a loop.
  void prefetch(std::size_t index, const std::vector<x86::Mem>& places) {
    const AccessGroup& group = plan_.groups[index];
    if (group.window.size <= kWorthPrefetching || group.window.space != exec::Space::Global ||
        is_near_prefetched(group))
      return;
    const x86::Gp ahead = as_.newGpq();
    as_.mov(ahead, scalars_.movement(index));
    for (i32 run = 0; run < runs_; run += 2) {
      x86::Mem line = places[run].cloneAdjusted(group.highest);
      line.setIndex(ahead);
      as_.prefetcht0(line);
    }
    prefetched_.push_back(&group);
  }

  // The loads of a stencil want nearly the same lines.
  bool is_near_prefetched(const AccessGroup& group) const {
    return std::ranges::any_of(prefetched_, [&](const AccessGroup* other) {
      const exec::Range range = group.address.pattern->range;
      return other->address.pattern == group.address.pattern &&
             std::abs(static_cast<i64>(other->traced - group.traced)) <
                 (range.highest - range.lowest) / 4;
    });
  }

  // One register, with each lane's element from `place_of(lane)`.
  template <class PlaceOf>
  x86::Ymm read_each(bool wide, PlaceOf place_of) {
    const i32 bytes = wide ? 8 : 4;
    const std::array halves{as_.newXmm(), as_.newXmm()};
    for (i32 next = 0; const x86::Xmm& lanes : halves) {
      for (i32 lane = 0; lane < 16 / bytes; ++lane) {
        x86::Mem element = place_of(next++);
        element.setSize(bytes);
        if (lane == 0) {
          as_.emit(wide ? kIdVmovsd : kIdVmovss, lanes, element);
        } else {
          wide ? as_.vmovhpd(lanes, lanes, element)
               : as_.vinsertps(lanes, lanes, element, lane << 4);
        }
      }
    }
    return code_.join(halves[0], halves[1]);
  }

  x86::Ymm read_strided(const x86::Mem& first, i64 stride, bool wide) {
    if (stride == (wide ? 8 : 4)) return read(first);
    if (stride == 0) return code_.broadcast(first, wide);
    return read_each(wide, [&](i32 lane) { return first.cloneAdjusted(lane * stride); });
  }

  void load(const Step& step) {
    const i64 stride = *step.sources[0].pattern->run_stride;
    i64 displacement = step.displacement;
    for (const Symbol& result : step.results) {
      const bool wide = result.width == Width::Wide;
      Lanes& lanes = nodes_[result.node];
      for (const x86::Mem& place : places_of(step.group)) {
        lanes.push_back(read_strided(place.cloneAdjusted(displacement), stride, wide));
        if (wide)
          lanes.push_back(
              read_strided(place.cloneAdjusted(displacement + stride * 4), stride, true));
      }
      displacement += wide ? 8 : 4;
    }
  }

  // An address is in range if neither its distance from the start nor from the end is negative.
  // Idle lanes read the window's first element. AVX2's own gather is slower on many CPUs.
  void gather(const Step& step) {
    const bool wide = step.results[0].width == Width::Wide;
    const x86::Gp reach = scalars_.address_of(&piece_.reaches[step.group]);
    x86::Ymm start = code_.broadcast(x86::ptr(reach, offsetof(Reach, first_base)), true);
    if (step.displacement != 0)
      start = code_.apply(kIdVpsubq, start,
                          lanes_of({.addend = static_cast<u64>(step.displacement)})[0]);
    const x86::Ymm last = code_.broadcast(x86::ptr(reach, offsetof(Reach, bases)), true);
    const x86::Ymm forbidden = lanes_of({.addend = u64{1} << 63 | (wide ? 7 : 3)})[0];
    const x86::Mem distances = code_.new_words(kRunLength);
    for (i32 part = 0; const x86::Ymm& addresses : wide_lanes_of(step.sources[0], false)) {
      const x86::Ymm distance =
          code_.apply(kIdVpand, code_.apply(kIdVpsubq, addresses, start), wide_mask()[part]);
      as_.vptest(code_.apply(kIdVpor, distance, code_.apply(kIdVpsubq, last, distance)), forbidden);
      as_.jnz(scalars_.give_up);
      as_.vmovups(distances.cloneAdjusted(i64{kVectorBytes} * part++), distance);
    }
    const x86::Gp bytes = as_.newGpq();
    as_.mov(bytes, x86::qword_ptr(reach, offsetof(Reach, first_base)));
    as_.add(bytes, x86::qword_ptr(reach, offsetof(Reach, to_host)));
    for (i32 part = 0; part < parts(step.results[0].width); ++part) {
      nodes_[step.results[0].node].push_back(read_each(wide, [&](i32 lane) {
        const x86::Gp distance = as_.newGpq();
        as_.mov(distance, distances.cloneAdjusted(i64{part * 4 + lane} * 8));
        return x86::ptr(bytes, distance);
      }));
    }
  }

  void write_predicate(const exec::Operand& result, const Lanes& lanes) {
    const x86::Gp bits = as_.newGpd();
    as_.vmovmskps(bits, lanes[0]);
    for (i32 run = 1; run < runs_; ++run) {
      const x86::Gp upper = as_.newGpd();
      as_.vmovmskps(upper, lanes[run]);
      as_.shl(upper, run * kRunLength);
      as_.or_(bits, upper);
    }
    if (!result.owns_all_lanes) {
      const x86::Gp before = read_bits(in_slot(result, 0));
      as_.xor_(bits, before);
      as_.and_(bits, mask_);
      as_.xor_(bits, before);
    }
    as_.mov(bits_at(in_slot(result, 0)), runs_ == 4   ? bits
                                         : runs_ == 2 ? x86::Gp(bits.r16())
                                                      : x86::Gp(bits.r8()));
  }

  void write_results() {
    // All are read first, as one may be the old value of another's slot.
    for (const Binding& output : plan_.outputs) {
      if (output.symbol.is_varying()) lanes_of(output.symbol);
    }
    std::vector<Write> writes;
    if (!plan_.steps.empty() && plan_.steps.back().kind == Step::Kind::Store) {
      const Step& store = plan_.steps.back();
      const bool wide = store.sources[1].width == Width::Wide;
      const std::vector<x86::Mem>& places = places_of(store.group);
      for (i32 part = 0; const x86::Ymm& lanes : lanes_of(store.sources[1])) {
        const i32 displacement =
            static_cast<i32>(store.displacement) + (wide ? part % 2 * kVectorBytes : 0);
        writes.push_back({places[wide ? part / 2 : part].cloneAdjusted(displacement), lanes, part++,
                          wide, true, false});
      }
    }
    for (const auto& [result, symbol] : plan_.outputs) {
      if (!symbol.is_varying()) continue;
      if (result.width == Width::Predicate) {
        write_predicate(result, nodes_[symbol.node]);
        continue;
      }
      for (i32 part = 0; const x86::Ymm& lanes : nodes_[symbol.node]) {
        writes.push_back({in_slot(result, part), lanes, part++, result.width == Width::Wide,
                          !result.owns_all_lanes});
      }
    }
    for (const Write& write : writes) {
      if (!write.needs_mask) as_.vmovups(write.to, write.lanes);
    }
    std::erase_if(writes, [](const Write& write) { return !write.needs_mask; });
    if (!writes.empty()) write_running_lanes(writes);
  }

  void write_running_lanes(const std::vector<Write>& writes) {
    const asmjit::Label some = as_.newLabel();
    const asmjit::Label done = as_.newLabel();
    as_.cmp(mask_, static_cast<i32>(low_bits(runs_ * kRunLength)));
    as_.jne(some);
    for (const Write& write : writes) as_.vmovups(write.to, write.lanes);
    as_.jmp(done);
    as_.bind(some);
    const Lanes narrow = spread(mask_);
    const Lanes wide = std::ranges::any_of(writes, &Write::wide) ? widen(narrow, true) : Lanes{};
    for (const Write& write : writes) {
      const x86::Ymm& running = (write.wide ? wide : narrow)[write.part];
      // A masked store is slow, but other workers may be writing the bytes between.
      write.is_register ? as_.vmovups(write.to, code_.select(running, write.lanes, read(write.to)))
                        : as_.vmaskmovps(write.to, running, write.lanes);
    }
    as_.bind(done);
  }

  VectorCode& code_;
  x86::Compiler& as_;
  ScalarCode& scalars_;
  const Piece& piece_;
  const Plan& plan_;
  const exec::Context& context_;
  i32 runs_ = 2;
  x86::Gp registers_;
  // The round's first run, that times 32, and a bit for each of its lanes that is running.
  x86::Gp run_;
  x86::Gp row_;
  x86::Gp mask_;
  std::vector<Lanes> nodes_;
  Lanes wide_mask_;
  std::map<std::size_t, std::vector<x86::Mem>> places_;
  std::map<std::pair<const Pattern*, i32>, x86::Gp> run_offsets_;
  std::vector<const AccessGroup*> prefetched_;
};

}  // namespace

void emit_lane_loop(VectorCode& code, ScalarCode& scalars, const Piece& piece,
                    const exec::Context& context) {
  const bool has_lanes = !std::ranges::all_of(piece.plan.steps, &Step::is_scalar) ||
                         std::ranges::any_of(piece.plan.outputs, [](const Binding& output) {
                           return output.symbol.is_varying();
                         });
  if (has_lanes) LaneLoop(code, scalars, piece, context).emit();
}

}  // namespace warplab::jit
