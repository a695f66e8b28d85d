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
      bytes_(static_cast<i32>(step.type_bytes())),
      stride_(*step.sources[0].pattern->run_stride),
      lanes_per_part_(bytes_ == 8 ? 4 : 8) {
  for (const Symbol& value : std::span(step.sources).subspan(1, step.elements()))
    values_.push_back(round.lanes_of(value));
}

x86::Mem Store::place_of(i32 lane) const {
  return places_[lane / exec::kRunLength].cloneAdjusted(step_.displacement +
                                                        lane % exec::kRunLength * stride_);
}

void Store::from_all_lanes() {
  for (i32 part = 0; part < std::ssize(values_[0]); ++part) {
    if (step_.moves_four_words()) {
      transpose_run(part);
    } else if (!is_contiguous()) {
      for (i32 element = 0; element < std::ssize(values_); ++element) extract_each(element, part);
    } else if (bytes_ < 4) {
      pack_run(part);
    } else {
      as_.vmovups(place_of(part * lanes_per_part_), values_[0][part]);
    }
  }
}

// Masked stores are slow, but other workers may be writing the bytes between.
void Store::from_running_lanes() {
  if (!is_contiguous() || bytes_ < 4) return loop_over_running_lanes();
  const Lanes& masks = bytes_ == 8 ? round_.wide_mask() : round_.narrow_mask();
  for (i32 part = 0; part < std::ssize(masks); ++part) {
    as_.vmaskmovps(place_of(part * lanes_per_part_), masks[part], values_[0][part]);
  }
}

void Store::pack_run(i32 run) {
  std::array<u8, kVectorBytes> order{};
  for (i32 at = 0; at < 4 * bytes_; ++at)
    order[at] = order[16 + at] = static_cast<u8>(at / bytes_ * 4 + at % bytes_);
  const x86::Ymm halves = code_.apply(kIdVpshufb, values_[0][run], code_.table(order));
  const x86::Xmm packed = as_.newXmm();
  as_.emit(bytes_ == 1 ? kIdVpunpckldq : kIdVpunpcklqdq, packed, halves.xmm(),
           code_.half(halves, 1));
  as_.emit(bytes_ == 1 ? kIdVmovq : kIdVmovups, place_of(run * lanes_per_part_), packed);
}

void Store::transpose_run(i32 run) {
  const auto rows =
      code_.transpose({values_[0][run], values_[1][run], values_[2][run], values_[3][run]});
  const i32 first = run * lanes_per_part_;
  for (i32 lane = 0; lane < 4; ++lane) as_.vmovups(place_of(first + lane), rows[lane].xmm());
  for (i32 lane = 0; lane < 4; ++lane) as_.vextractf128(place_of(first + 4 + lane), rows[lane], 1);
}

void Store::extract_each(i32 element, i32 part) {
  const asmjit::InstId extract = bytes_ == 1   ? kIdVpextrb
                                 : bytes_ == 2 ? kIdVpextrw
                                 : bytes_ == 4 ? kIdVpextrd
                                               : kIdVpextrq;
  const i32 in_half = lanes_per_part_ / 2;
  for (const int which : {0, 1}) {
    const x86::Xmm half = code_.half(values_[element][part], which);
    for (i32 lane = 0; lane < in_half; ++lane) {
      const x86::Mem to = place_of((2 * part + which) * in_half + lane);
      as_.emit(extract, to.cloneAdjusted(i64{element} * bytes_), half,
               lane * 16 / in_half / bytes_);
    }
  }
}

void Store::loop_over_running_lanes() {
  std::vector<x86::Mem> spilled;
  for (const Lanes& value : values_) {
    spilled.push_back(code_.new_words(value.size() * kVectorBytes / sizeof(u64)));
    for (i64 part = 0; const x86::Ymm& lanes : value)
      as_.vmovups(spilled.back().cloneAdjusted(kVectorBytes * part++), lanes);
  }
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
  x86::Mem place = x86::ptr(to, static_cast<i32>(step_.displacement));
  for (x86::Mem& from : spilled) {
    from.setIndex(lane, bytes_ == 8 ? 3 : 2);
    const x86::Gp value = as_.newGpq();
    as_.mov(bytes_ == 8 ? value : x86::Gp(value.r32()), from);
    const std::array<x86::Gp, 4> sized{value.r8(), value.r16(), value.r32(), value};
    as_.mov(place, sized[std::countr_zero(step_.type_bytes())]);
    place.addOffset(bytes_);
  }
  as_.blsr(left, left);
  as_.jnz(next);
}

}  // namespace warplab::jit
