// Logic on predicates, and the common integer comparisons that produce them.
#include <functional>

#include "exec/instructions/table.h"
#include "exec/values/affine.h"

namespace warplab::exec {
namespace {

// A predicate is one mask for each warp, so its logic needs no lanes.
template <class Combine>
const Op* run_mask_logic(const Op* op, Context& context) {
  const Value first = context.value(op->sources.front());
  const Value second = context.value(op->sources.back());
  const auto when = [](Value value, LaneMask otherwise) {
    return value.is_uniform() ? static_cast<LaneMask>(value.base & 1) : otherwise;
  };
  // One uniform source may settle it, as false does for `and`.
  if (first.is_uniform() || second.is_uniform()) {
    const LaneMask outcome = Combine{}(when(first, 0), when(second, 0)) & 1;
    if (outcome == (Combine{}(when(first, 1), when(second, 1)) & 1)) {
      context.set(op->results[0], {outcome});
      return op + 1;
    }
  }
  const MaskRows a = context.mask_rows(op->sources.front());
  const MaskRows b = context.mask_rows(op->sources.back());
  const u32 slot = context.slot(op->results[0]);
  for (const unsigned warp : context.threads().warps()) {
    context.block->registers.write_mask(slot, warp, context.threads().lanes(warp),
                                        Combine{}(a[warp], b[warp]));
  }
  return context.finish(op);
}

struct Identity {
  LaneMask operator()(LaneMask a, LaneMask /*same*/) const { return a; }
};
struct Complement {
  LaneMask operator()(LaneMask a, LaneMask /*same*/) const { return ~a; }
};

template <class Combine>
bool combine_two(bool a, bool b) {
  return (Combine{}(LaneMask{a}, LaneMask{b}) & 1) != 0;
}
template <class Combine>
bool combine_one(bool a) {
  return combine_two<Combine>(a, a);
}

template <class Combine, auto kDefinition>
bool bind_mask_logic(Binder& binder) {
  return binder.take(Mod::Pred) && bind_plain<kDefinition>(binder) &&
         (binder.instrumentation.plain_definitions || binder.use(run_mask_logic<Combine>));
}
template <class Combine>
constexpr Bind kUnary = bind_mask_logic<Combine, combine_one<Combine>>;
template <class Combine>
constexpr Bind kBinary = bind_mask_logic<Combine, combine_two<Combine>>;

template <class T, class Compare>
bool compare(T a, T b) {
  return Compare{}(a, b);
}

// A guard such as `i < n` has one answer in all but the last block.
template <class T, class Compare>
WARPLAB_INLINE Value compare_rule(const Op* op, Context& context, const Value* in) {
  const auto a = affine::bounds<T>(context, in[0]);
  const auto b = affine::bounds<T>(context, in[1]);
  if (!a || !b) return Value::varying();
  const bool when_smallest = Compare{}(a->lowest, b->highest);
  const bool when_largest = Compare{}(a->highest, b->lowest);
  constexpr bool kIsOrder = Compare{}(0, 1) != Compare{}(1, 0);
  const bool settled =
      kIsOrder ? when_smallest == when_largest : a->highest < b->lowest || b->highest < a->lowest;
  return settled ? Value{when_smallest ? 1U : 0U} : derive_pattern(op, context, in);
}

template <class T, class Compare>
bool bind_compare(Binder& binder) {
  return bind_fast<compare<T, Compare>, compare_rule<T, Compare>>(binder);
}

bool bind_set_predicate(Binder& binder) {
  const auto type = binder.take_type();
  if (const auto equality = binder.take_one_of({Mod::Eq, Mod::Ne})) {
    return type && ptx::is_integer(*type) && with_bits(type, [&]<class T>() {
             return *equality == 0 ? bind_compare<T, std::equal_to<>>(binder)
                                   : bind_compare<T, std::not_equal_to<>>(binder);
           });
  }
  const auto order =
      binder.take_one_of({Mod::Lt, Mod::Le, Mod::Gt, Mod::Ge, Mod::Lo, Mod::Ls, Mod::Hi, Mod::Hs});
  return order && with_integer<16>(type, [&]<class T>() {
           constexpr std::array<Bind, 4> kBinds{
               bind_compare<T, std::less<>>, bind_compare<T, std::less_equal<>>,
               bind_compare<T, std::greater<>>, bind_compare<T, std::greater_equal<>>};
           return kBinds[*order % 4](binder);
         });
}

}  // namespace

constinit const InstructionRows kPredicateInstructions{
    {Opcode::And, kBinary<std::bit_and<LaneMask>>},
    {Opcode::Mov, kUnary<Identity>},
    {Opcode::Not, kUnary<Complement>},
    {Opcode::Or, kBinary<std::bit_or<LaneMask>>},
    {Opcode::Setp, bind_set_predicate},
    {Opcode::Xor, kBinary<std::bit_xor<LaneMask>>},
};

}  // namespace warplab::exec
