// Shuffles, votes and the other instructions in which the lanes of a warp exchange values.

#include "exec/instructions/table.h"
#include "exec/numeric/floats.h"
#include "exec/waiting/synchronize.h"

namespace warplab::exec {
namespace {

// The plain definitions. Mode::variant says which of the family each is.

enum class Vote : u8 { All, Any, Uniform, Ballot };
enum class Reduction : u8 { Add, Min, Max, And, Or, Xor };

constexpr u32 kSigned = 1;

// What a lane that takes no part holds is undefined; here it is 0.
LaneResults shuffle(Mode mode, const WarpInputs& inputs, unsigned lane, LaneMask present) {
  const i32 source = shuffle_source(static_cast<Shuffle>(mode.variant), lane,
                                    static_cast<u32>(inputs.sources[1][lane]),
                                    static_cast<u32>(inputs.sources[2][lane]));
  if (source < 0) return {inputs.sources[0][lane], 0};
  return {(present >> source & 1) != 0 ? inputs.sources[0][source] : 0, 1};
}

u32 tally(Vote kind, LaneMask in_favour, LaneMask voters) {
  switch (kind) {
    case Vote::All:
      return in_favour == voters;
    case Vote::Any:
      return in_favour != 0;
    case Vote::Uniform:
      return in_favour == voters || in_favour == 0;
    case Vote::Ballot:
      return in_favour;
  }
  std::unreachable();
}

LaneMask lanes_holding(const WarpInputs& inputs, LaneMask among, u64 value) {
  LaneMask found = 0;
  for (const unsigned lane : SetBits(among)) {
    if (inputs.sources[0][lane] == value) found |= 1U << lane;
  }
  return found;
}

LaneResults vote(Mode mode, const WarpInputs& inputs, unsigned lane, LaneMask present) {
  const LaneMask voters = inputs.members[lane] & present;
  return {tally(static_cast<Vote>(mode.variant), lanes_holding(inputs, voters, 1), voters)};
}

LaneResults match_any(Mode /*mode*/, const WarpInputs& inputs, unsigned lane, LaneMask present) {
  return {lanes_holding(inputs, inputs.members[lane] & present, inputs.sources[0][lane])};
}

LaneResults match_all(Mode mode, const WarpInputs& inputs, unsigned lane, LaneMask present) {
  const LaneMask members = inputs.members[lane] & present;
  return match_any(mode, inputs, lane, present)[0] == members ? LaneResults{members, 1}
                                                              : LaneResults{};
}

WARPLAB_INLINE u32 combine(Mode mode, u32 a, u32 b) {
  const bool a_is_less = mode.flags == kSigned ? static_cast<i32>(a) < static_cast<i32>(b) : a < b;
  switch (static_cast<Reduction>(mode.variant)) {
    case Reduction::Add:
      return a + b;
    case Reduction::Min:
      return a_is_less ? a : b;
    case Reduction::Max:
      return a_is_less ? b : a;
    case Reduction::And:
      return a & b;
    case Reduction::Or:
      return a | b;
    case Reduction::Xor:
      return a ^ b;
  }
  std::unreachable();
}

LaneResults reduce(Mode mode, const WarpInputs& inputs, unsigned lane, LaneMask present) {
  auto total = static_cast<u32>(inputs.sources[0][lane]);
  for (const unsigned other : SetBits(inputs.members[lane] & present & ~(1U << lane))) {
    total = combine(mode, total, static_cast<u32>(inputs.sources[0][other]));
  }
  return {total};
}

// Bits of Mode::flags for floats: .abs and .NaN.
constexpr u32 kOfMagnitudes = 2;
constexpr u32 kNanWins = 4;

LaneResults reduce_floats(Mode mode, const WarpInputs& inputs, unsigned lane, LaneMask present) {
  float total = std::numeric_limits<float>::quiet_NaN();
  for (const unsigned other : SetBits(inputs.members[lane] & present)) {
    auto value = std::bit_cast<float>(static_cast<u32>(inputs.sources[0][other]));
    if ((mode.flags & kNanWins) != 0 && std::isnan(value)) return {numeric::kSingleNan};
    if ((mode.flags & kOfMagnitudes) != 0) value = std::abs(value);
    total = mode.variant == 0 ? numeric::extreme<true>(total, value)
                              : numeric::extreme<false>(total, value);
  }
  return {numeric::bits_of(numeric::with_gpu_nan(total))};
}

LaneResults elect(Mode /*mode*/, const WarpInputs& inputs, unsigned lane, LaneMask present) {
  const unsigned leader = *SetBits(inputs.members[lane] & present);
  return {leader, leader == lane ? 1U : 0U};
}

LaneResults only_wait(Mode /*mode*/, const WarpInputs& /*inputs*/, unsigned /*lane*/,
                      LaneMask /*present*/) {
  return {};
}

// Whether every live lane that a mask names is running here too.
WARPLAB_INLINE bool members_are_here(const Op* op, const Context& context) {
  const Value mask = context.value(op->sources.back());
  for (const unsigned warp : context.threads().warps()) {
    const LaneMask here = context.threads().lanes(warp);
    const LaneMask elsewhere = context.block->live.lanes(warp) & ~here;
    if (elsewhere == 0) continue;
    auto named = static_cast<LaneMask>(mask.is_uniform() ? mask.base : 0);
    for (const unsigned lane : SetBits(mask.is_uniform() ? 0 : here)) {
      named |= static_cast<LaneMask>(context.read(op->sources.back(), warp * kWarpSize + lane));
    }
    if ((named & elsewhere) != 0) return false;
  }
  return true;
}

void announce(const Op* op, const Context& context) {
  context.observer->on_collective_arrival(context, *op);
  for (const unsigned warp : context.threads().warps()) {
    context.observer->on_collective_release(context, *op, warp, context.threads().lanes(warp));
  }
}

const Op* wait_for_members(const Op* op, Context& context) {
  if (context.observer != nullptr) context.observer->on_collective_arrival(context, *op);
  arrive_at_collective(op, context);
  return context.wait_at(op);
}

const Op* exchange_by_definition(const Op* op, Context& context) {
  WarpInputs inputs;
  for (const unsigned warp : context.threads().warps()) {
    const LaneMask present = context.threads().lanes(warp);
    read_warp_inputs(op, context, warp, inputs);
    for (const unsigned lane : SetBits(present)) {
      const LaneResults results = op->attached<Collective>()(op->mode, inputs, lane, present);
      for (std::size_t index = 0; index < op->results.size(); ++index) {
        context.write(op->results[index], warp * kWarpSize + lane, results[index]);
      }
    }
  }
  return context.finish(op);
}

// The fast paths, for lanes that arrive together.

WARPLAB_INLINE const Op* exchange_shuffle(const Op* op, Context& context) {
  const auto kind = static_cast<Shuffle>(op->mode.variant);
  const Rows<u32> values = context.rows<u32>(op->sources[0], 0);
  const Rows<u32> operands = context.rows<u32>(op->sources[1], 1);
  const Rows<u32> controls = context.rows<u32>(op->sources[2], 2);
  const bool same_in_all_warps = operands.stride == 0 && controls.stride == 0;
  std::array<u32, kWarpSize> sources{};
  LaneMask in_range = 0;
  bool first_warp = true;
  for (const unsigned warp : context.threads().warps()) {
    if (std::exchange(first_warp, false) || !same_in_all_warps) {
      in_range = 0;
      WARPLAB_VECTORIZE
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const i32 source = shuffle_source(kind, lane, operands[warp][lane], controls[warp][lane]);
        sources[lane] = source < 0 ? lane : source;
        in_range |= source < 0 ? 0 : kLaneBit[lane];
      }
    }
    const LaneMask present = context.threads().lanes(warp);
    std::array<u32, kWarpSize> offered;
    write_row(offered.data(), kAllLanes, [=, row = values[warp]](unsigned lane) {
      return row[lane] & ((present & kLaneBit[lane]) != 0 ? ~0U : 0);
    });
    write_row(context.row<u32>(op->results[0], warp), present,
              [&](unsigned lane) { return offered[sources[lane]]; });
    if (op->results.size() == 2) {
      context.block->registers.write_mask(context.slot(op->results[1]), warp, present, in_range);
    }
  }
  return context.finish(op);
}

WARPLAB_INLINE const Op* exchange_vote(const Op* op, Context& context) {
  const Value mask = context.value(op->sources[1]);
  if (!mask.is_uniform()) return exchange_by_definition(op, context);
  const MaskRows votes = context.mask_rows(op->sources[0]);
  const ThreadSet& threads = context.threads();
  const Operand& result = op->results[0];
  for (const unsigned warp : threads.warps()) {
    const LaneMask voters = static_cast<LaneMask>(mask.base) & threads.lanes(warp);
    const Value outcome{tally(static_cast<Vote>(op->mode.variant), votes[warp] & voters, voters)};
    if (std::has_single_bit(threads.warp_mask())) {
      context.set(result, outcome);
      return op + 1;
    }
    if (result.width == Width::Predicate) {
      context.block->registers.write_mask(context.slot(result), warp, threads.lanes(warp),
                                          outcome.base != 0 ? kAllLanes : 0);
    } else {
      spell_out_row(context.row<u32>(result, warp), threads.lanes(warp), outcome, warp);
    }
  }
  return context.finish(op);
}

// Lanes that all name the same members get the same total.
WARPLAB_INLINE const Op* exchange_reduction(const Op* op, Context& context) {
  const Value mask = context.value(op->sources[1]);
  const ThreadSet& threads = context.threads();
  LaneMask running = 0;
  for (const unsigned warp : threads.warps()) running |= threads.lanes(warp);
  if (!mask.is_uniform() || (running & ~mask.base) != 0) return exchange_by_definition(op, context);
  const Rows<u32> values = context.rows<u32>(op->sources[0], 0);
  for (const unsigned warp : threads.warps()) {
    const LaneMask present = threads.lanes(warp);
    u32 total = values[warp][*SetBits(present)];
    for (const unsigned lane : SetBits(present & (present - 1))) {
      total = combine(op->mode, total, values[warp][lane]);
    }
    spell_out_row(context.row<u32>(op->results[0], warp), present, {total}, warp);
  }
  return context.finish(op);
}

template <Handler kExchange>
WARPLAB_INLINE const Op* run_collective(const Op* op, Context& context) {
  if (!members_are_here(op, context)) return wait_for_members(op, context);
  if (context.observer != nullptr) announce(op, context);
  return kExchange(op, context);
}

template <Handler kExchange = exchange_by_definition>
bool bind_collective(Binder& binder, Collective definition, std::optional<unsigned> variant = 0) {
  if (!variant || !binder.take(Mod::Sync)) return false;
  binder.op.mode.variant = static_cast<u8>(*variant);
  binder.attach(definition);
  if (binder.instrumentation.plain_definitions) {
    return binder.use(run_collective<exchange_by_definition>);
  }
  return binder.use(for_this_cpu<run_collective<kExchange>>());
}

// A 32-bit result, and perhaps a predicate after a bar.
bool expect_value_and_flag(const Binder& binder, std::initializer_list<Width> sources) {
  return binder.results().size() == 2 ? binder.expect({Width::Narrow, Width::Predicate}, sources)
                                      : binder.expect({Width::Narrow}, sources);
}

constexpr Width kNarrow = Width::Narrow;

bool bind_shuffle(Binder& binder) {
  return binder.take(Mod::B32) &&
         expect_value_and_flag(binder, {kNarrow, kNarrow, kNarrow, kNarrow}) &&
         bind_collective<exchange_shuffle>(
             binder, shuffle, binder.take_one_of({Mod::Up, Mod::Down, Mod::Bfly, Mod::Idx}));
}

bool bind_vote(Binder& binder) {
  const auto type = binder.take_type();
  return type && binder.expect({width_of(*type)}, {Width::Predicate, kNarrow}) &&
         bind_collective<exchange_vote>(
             binder, vote, binder.take_one_of({Mod::All, Mod::Any, Mod::Uni, Mod::Ballot}));
}

bool bind_match(Binder& binder) {
  const auto type = binder.take_type();
  const auto kind = binder.take_one_of({Mod::Any, Mod::All});
  return type && expect_value_and_flag(binder, {width_of(*type), kNarrow}) &&
         bind_collective(binder, kind == 0U ? match_any : match_all, kind);
}

bool bind_reduce(Binder& binder) {
  const auto type = binder.take_one_of({Mod::S32, Mod::U32, Mod::B32});
  binder.op.mode.flags = type == 0U ? kSigned : 0;
  return type && binder.expect({kNarrow}, {kNarrow, kNarrow}) &&
         bind_collective<exchange_reduction>(
             binder, reduce,
             binder.take_one_of({Mod::Add, Mod::Min, Mod::Max, Mod::And, Mod::Or, Mod::Xor}));
}

bool bind_reduce_floats(Binder& binder) {
  binder.op.mode.flags =
      (binder.take(Mod::Abs) ? kOfMagnitudes : 0) | (binder.take(Mod::NanWins) ? kNanWins : 0);
  return binder.take(Mod::F32) && binder.expect({kNarrow}, {kNarrow, kNarrow}) &&
         bind_collective(binder, reduce_floats, binder.take_one_of({Mod::Min, Mod::Max}));
}

const Op* run_active_mask(const Op* op, Context& context) {
  const ThreadSet& threads = context.threads();
  const LaneMask first = threads.lanes(*threads.warps());
  bool uniform = true;
  for (const unsigned warp : threads.warps()) {
    uniform &= threads.lanes(warp) == first;
    spell_out_row(context.row<u32>(op->results[0], warp), threads.lanes(warp),
                  {threads.lanes(warp)}, warp);
  }
  context.set(op->results[0], uniform ? Value{first} : Value::varying());
  return op + 1;
}

}  // namespace

bool has_all_members(const Op* op, const Context& context) { return members_are_here(op, context); }

constinit const InstructionRows kWarpInstructions{
    {Opcode::Activemask,
     [](Binder& binder) {
       return binder.take(Mod::B32) && binder.expect({kNarrow}, {}) && binder.use(run_active_mask);
     }},
    {Opcode::Bar,
     [](Binder& binder) {
       return binder.take(Mod::Warp) && binder.expect({}, {kNarrow}) &&
              bind_collective<run_nothing>(binder, only_wait);
     }},
    {Opcode::Elect,
     [](Binder& binder) {
       return binder.expect({kNarrow, Width::Predicate}, {kNarrow}) &&
              bind_collective(binder, elect);
     }},
    {Opcode::Match, bind_match},
    {Opcode::Redux, bind_reduce},
    {Opcode::Redux, bind_reduce_floats},
    {Opcode::Shfl, bind_shuffle},
    {Opcode::Vote, bind_vote},
};

}  // namespace warplab::exec
