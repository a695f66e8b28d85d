#include "jit/store.h"

namespace warplab::jit {

using enum x86::Inst::Id;

Store::Store(VectorCode& code, ScalarCode& scalars, Round& round, const Step& step,
             std::vector<x86::Mem> places)
    : code_(code),
      as_(code.as),
      scalars_(scalars),
      round_(round),
      step_(step),
      places_(std::move(places)),
      values_(round.lanes_of(step.sources[1])),
      bytes_(static_cast<i32>(step.type_bytes())),
      stride_(*step.sources[0].pattern->run_stride),
      lanes_per_part_(bytes_ == 8 ? 4 : 8) {}

x86::Mem Store::place_of(i32 lane) const {
  return places_[lane / exec::kRunLength].cloneAdjusted(step_.displacement +
                                                        lane % exec::kRunLength * stride_);
}

void Store::from_all_lanes() {
  for (i32 part = 0; part < std::ssize(values_); ++part) {
    if (stride_ != bytes_) {
      extract_each(part);
    } else if (bytes_ < 4) {
      pack_run(part);
    } else {
      as_.vmovups(place_of(part * lanes_per_part_), values_[part]);
    }
  }
}

// Masked stores are slow, but other workers may be writing the bytes between.
void Store::from_running_lanes(const Lanes& running) {
  if (stride_ != bytes_ || bytes_ < 4) return loop_over_running_lanes();
  const Lanes masks = bytes_ == 8 ? round_.widen(running, true) : running;
  for (i32 part = 0; part < std::ssize(values_); ++part) {
    as_.vmaskmovps(place_of(part * lanes_per_part_), masks[part], values_[part]);
  }
}

void Store::pack_run(i32 run) {
  std::array<u8, kVectorBytes> order{};
  for (i32 at = 0; at < 4 * bytes_; ++at)
    order[at] = order[16 + at] = static_cast<u8>(at / bytes_ * 4 + at % bytes_);
  const x86::Ymm halves = code_.apply(kIdVpshufb, values_[run], code_.table(order));
  const x86::Xmm packed = as_.newXmm();
  as_.emit(bytes_ == 1 ? kIdVpunpckldq : kIdVpunpcklqdq, packed, halves.xmm(),
           code_.half(halves, 1));
  as_.emit(bytes_ == 1 ? kIdVmovq : kIdVmovups, place_of(run * lanes_per_part_), packed);
}

void Store::extract_each(i32 part) {
  const asmjit::InstId extract = bytes_ == 1   ? kIdVpextrb
                                 : bytes_ == 2 ? kIdVpextrw
                                 : bytes_ == 4 ? kIdVpextrd
                                               : kIdVpextrq;
  const i32 in_half = lanes_per_part_ / 2;
  for (const int which : {0, 1}) {
    const x86::Xmm half = code_.half(values_[part], which);
    for (i32 lane = 0; lane < in_half; ++lane) {
      as_.emit(extract, place_of((2 * part + which) * in_half + lane), half,
               lane * 16 / in_half / bytes_);
    }
  }
}

void Store::loop_over_running_lanes() {
  const x86::Mem spilled = code_.new_words(values_.size() * kVectorBytes / sizeof(u64));
  for (i64 part = 0; const x86::Ymm& lanes : values_)
    as_.vmovups(spilled.cloneAdjusted(kVectorBytes * part++), lanes);
  const x86::Gp offsets = round_.offsets_at(*step_.sources[0].pattern);
  const x86::Gp left = as_.newGpd();
  as_.mov(left, round_.mask());
  const asmjit::Label next = as_.newLabel();
  as_.bind(next);
  const x86::Gp lane = as_.newGpq();
  as_.tzcnt(lane.r32(), left);
  const x86::Gp to = as_.newGpq();
  as_.mov(to, scalars_.origin(step_.group));
  as_.add(to, x86::qword_ptr(offsets, lane, 3));
  x86::Mem from = spilled;
  from.setIndex(lane, bytes_ == 8 ? 3 : 2);
  const x86::Gp value = as_.newGpq();
  as_.mov(bytes_ == 8 ? value : x86::Gp(value.r32()), from);
  const std::array<x86::Gp, 4> sized{value.r8(), value.r16(), value.r32(), value};
  as_.mov(x86::ptr(to, static_cast<i32>(step_.displacement)),
          sized[std::countr_zero(step_.type_bytes())]);
  as_.blsr(left, left);
  as_.jnz(next);
}

}  // namespace warplab::jit
