// Shortcuts for the commonest half and bfloat16 arithmetic, whose definitions are in floating.cc
// and float_selection.cc. A float has so many more bits that rounding twice does no harm.
#include "exec/instructions/float_forms.h"
#include "exec/instructions/table.h"
#include "exec/numeric/half.h"

namespace warplab::exec {
namespace {

using numeric::Bfloat;
using numeric::Half;

WARPLAB_INLINE float add(float a, float b) { return a + b; }
WARPLAB_INLINE float subtract(float a, float b) { return a - b; }
WARPLAB_INLINE float multiply(float a, float b) { return a * b; }

// A single number goes through the code for pairs: the rest of its register means nothing.
template <auto kOfHalves, auto kOfBfloats = kOfHalves>
bool bind_shortcut(Binder& binder) {
  if (!allows_shortcuts(binder)) return false;
  binder.take(Mod::Rn);
  if (binder.take_one_of({Mod::F16, Mod::F16x2}))
    return bind_fast<Through<Half, kOfHalves>::pair>(binder);
  return binder.take_one_of({Mod::BF16, Mod::BF16x2}) &&
         bind_fast<Through<Bfloat, kOfBfloats>::pair>(binder);
}

}  // namespace

constinit const InstructionRows kHalfPrecisionInstructions{
    {Opcode::Add, bind_shortcut<add>},
    {Opcode::Fma, bind_shortcut<Half::multiply_add, Bfloat::multiply_add>},
    {Opcode::Max, bind_shortcut<numeric::extreme<false, float>>},
    {Opcode::Min, bind_shortcut<numeric::extreme<true, float>>},
    {Opcode::Mul, bind_shortcut<multiply>},
    {Opcode::Sub, bind_shortcut<subtract>},
};

}  // namespace warplab::exec
