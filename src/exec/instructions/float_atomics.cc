// What atom and red do to floating-point numbers, alone and in pairs.
#include "exec/instructions/atomics.h"
#include "exec/instructions/float_forms.h"
#include "exec/numeric/half.h"

namespace warplab::exec {
namespace {

using detail::from_bits;
using numeric::bits_of;
using numeric::flushed;
using numeric::with_gpu_nan;

u64 add_double(u64 old, u64 b, u64 /*c*/, Space /*space*/) {
  const auto x = from_bits<double>(old);
  const auto y = from_bits<double>(b);
  return bits_of(with_gpu_nan(x + y, x, y));
}

float sum(float a, float b) { return a + b; }

template <auto F>
u64 update_word(u64 old, u64 b, u64 /*c*/, Space /*space*/) {
  return F(static_cast<u32>(old), static_cast<u32>(b));
}

template <auto F>
AtomicUpdate half_update(Type type) {
  if (type == Type::F16) return update_word<Through<numeric::Half, F>::one>;
  if (type == Type::F16x2) return update_word<Through<numeric::Half, F>::pair>;
  if (type == Type::BF16) return update_word<Through<numeric::Bfloat, F>::one>;
  return type == Type::BF16x2 ? update_word<Through<numeric::Bfloat, F>::pair> : nullptr;
}

}  // namespace

// The unit that serves global memory flushes subnormals. In shared memory, a loop of ordinary
// instructions does the work.
u64 add_single(u64 old, u64 b, u64 /*c*/, Space space) {
  // Beside a sum this large a subnormal makes no difference, and each update waits for the last.
  const float plain = from_bits<float>(old) + from_bits<float>(b);
  if (std::abs(plain) >= 0x1p-90F) [[likely]]
    return bits_of(plain);
  const Mode mode{.flush_to_zero = space == Space::Global};
  const float sum = flushed(mode, from_bits<float>(old)) + flushed(mode, from_bits<float>(b));
  return bits_of(with_gpu_nan(flushed(mode, sum)));
}

AtomicUpdate take_float_update(Binder& binder, Type type) {
  binder.take(Mod::Noftz);
  if (binder.take(Mod::Min)) return half_update<numeric::extreme<true, float>>(type);
  if (binder.take(Mod::Max)) return half_update<numeric::extreme<false, float>>(type);
  if (!binder.take(Mod::Add)) return nullptr;
  if (type == Type::F32) return add_single;
  return type == Type::F64 ? add_double : half_update<sum>(type);
}

}  // namespace warplab::exec
