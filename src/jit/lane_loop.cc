#include "jit/lane_loop.h"

#include <algorithm>

#include "exec/numeric/floats.h"
#include "jit/accesses.h"

namespace warplab::jit {
namespace {

using exec::kRunLength;

class LaneLoop {
 public:
  LaneLoop(VectorCode& code, ScalarCode& scalars, const Piece& piece, const exec::Context& context)
      : code_(code),
        as_(code.as),
        scalars_(scalars),
        plan_(piece.plan),
        round_(code, scalars, plan_, context),
        accesses_(code, scalars, round_, piece) {}

  void emit() {
    round_.begin();
    for (const Step& step : plan_.steps) {
      if (step.kind == Step::Kind::Lanewise) lanewise(step);
      if (step.kind == Step::Kind::Load) accesses_.load(step);
      if (step.kind == Step::Kind::Gather) accesses_.gather(step);
    }
    write_results();
    round_.end();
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

  void lanewise(const Step& step) {
    const bool wide = step.results[0].width == Width::Wide;
    std::array<Lanes, 3> in;
    for (std::size_t index = 0; index < step.sources.size(); ++index) {
      const Symbol& source = step.sources[index];
      in[index] = wide ? round_.wide_lanes_of(source, ptx::is_signed(*step.op->instruction->type()))
                       : round_.lanes_of(source);
    }
    Lanes& out = round_.node(step.results[0].node);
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
        as_.vtestpd(nans, round_.wide_mask()[part]);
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

  void write_predicate(const exec::Operand& result, const Lanes& lanes) {
    const x86::Gp bits = as_.newGpd();
    as_.vmovmskps(bits, lanes[0]);
    for (i32 run = 1; run < round_.runs; ++run) {
      const x86::Gp upper = as_.newGpd();
      as_.vmovmskps(upper, lanes[run]);
      as_.shl(upper, run * kRunLength);
      as_.or_(bits, upper);
    }
    if (!result.owns_all_lanes) {
      const x86::Gp before = round_.read_bits(round_.in_slot(result, 0));
      as_.xor_(bits, before);
      as_.and_(bits, round_.mask());
      as_.xor_(bits, before);
    }
    as_.mov(round_.bits_at(round_.in_slot(result, 0)), round_.runs == 4   ? bits
                                                       : round_.runs == 2 ? x86::Gp(bits.r16())
                                                                          : x86::Gp(bits.r8()));
  }

  void write_results() {
    // All are read first, as one may be the old value of another's slot.
    for (const Binding& output : plan_.outputs) {
      if (output.symbol.is_varying()) round_.lanes_of(output.symbol);
    }
    std::vector<Write> writes;
    if (!plan_.steps.empty() && plan_.steps.back().kind == Step::Kind::Store) {
      const Step& store = plan_.steps.back();
      const bool wide = store.sources[1].width == Width::Wide;
      const std::vector<x86::Mem>& places = accesses_.places_of(store.group);
      for (i32 part = 0; const x86::Ymm& lanes : round_.lanes_of(store.sources[1])) {
        const i32 displacement =
            static_cast<i32>(store.displacement) + (wide ? part % 2 * kVectorBytes : 0);
        writes.push_back({places[wide ? part / 2 : part].cloneAdjusted(displacement), lanes, part++,
                          wide, true, false});
      }
    }
    for (const auto& [result, symbol] : plan_.outputs) {
      if (!symbol.is_varying()) continue;
      if (result.width == Width::Predicate) {
        write_predicate(result, round_.node(symbol.node));
        continue;
      }
      for (i32 part = 0; const x86::Ymm& lanes : round_.node(symbol.node)) {
        writes.push_back({round_.in_slot(result, part), lanes, part++, result.width == Width::Wide,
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
    as_.cmp(round_.mask(), static_cast<i32>(low_bits(round_.runs * kRunLength)));
    as_.jne(some);
    for (const Write& write : writes) as_.vmovups(write.to, write.lanes);
    as_.jmp(done);
    as_.bind(some);
    const Lanes narrow = round_.spread(round_.mask());
    const Lanes wide =
        std::ranges::any_of(writes, &Write::wide) ? round_.widen(narrow, true) : Lanes{};
    for (const Write& write : writes) {
      const x86::Ymm& running = (write.wide ? wide : narrow)[write.part];
      // A masked store is slow, but other workers may be writing the bytes between.
      write.is_register
          ? as_.vmovups(write.to, code_.select(running, write.lanes, round_.read(write.to)))
          : as_.vmaskmovps(write.to, running, write.lanes);
    }
    as_.bind(done);
  }

  VectorCode& code_;
  x86::Compiler& as_;
  ScalarCode& scalars_;
  const Plan& plan_;
  Round round_;
  Accesses accesses_;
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
