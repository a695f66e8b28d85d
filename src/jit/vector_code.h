#pragma once

#include <asmjit/x86.h>

#include <array>
#include <cstring>
#include <vector>

#include "support/bits.h"

namespace warplab::jit {

namespace x86 = asmjit::x86;

struct VectorOperands {
  x86::Ymm out;
  x86::Ymm a;
  x86::Ymm b;
  x86::Ymm c;
  // Whether their lanes have 64 bits.
  bool wide = false;
};

// The assembler, and the words of memory in which a loop finds its uniform values.
class VectorCode {
 public:
  VectorCode(x86::Compiler& assembler, std::vector<u64>& words)
      : as(assembler), frame(assembler.newGpq()), words_(words) {}

  x86::Mem new_word(u64 bits = 0) {
    words_.push_back(bits);
    return x86::qword_ptr(frame, static_cast<i32>((words_.size() - 1) * sizeof(u64)));
  }

  // The first of several, with no size.
  x86::Mem new_words(std::size_t count) {
    words_.resize(words_.size() + count);
    return x86::ptr(frame, static_cast<i32>((words_.size() - count) * sizeof(u64)));
  }

  x86::Ymm broadcast(x86::Mem from, bool wide) {
    const x86::Ymm lanes = as.newYmm();
    from.setSize(wide ? 8 : 4);
    as.emit(wide ? x86::Inst::kIdVbroadcastsd : x86::Inst::kIdVbroadcastss, lanes, from);
    return lanes;
  }
  x86::Ymm constant(u32 bits) { return broadcast(new_word(bits), false); }
  x86::Ymm wide_constant(u64 bits) { return broadcast(new_word(bits), true); }
  x86::Mem table(const std::array<u8, 32>& bytes) {
    const x86::Mem first = new_words(bytes.size() / sizeof(u64));
    std::memcpy(&words_[first.offset() / sizeof(u64)], bytes.data(), bytes.size());
    return first;
  }

  // From the lowest `bytes` of each 32-bit lane.
  x86::Ymm extend(const x86::Ymm& lanes, u32 bytes, bool has_sign) {
    using enum x86::Inst::Id;
    if (!has_sign) return apply(kIdVpand, lanes, constant(low_bits(8 * bytes)));
    const asmjit::Imm spare(32 - 8 * bytes);
    return apply(kIdVpsrad, apply(kIdVpslld, lanes, spare), spare);
  }

  // A new register that holds the result of a three-operand instruction.
  x86::Ymm apply(asmjit::InstId id, const x86::Ymm& a, const asmjit::Operand& b) {
    const x86::Ymm out = as.newYmm();
    as.emit(id, out, a, b);
    return out;
  }
  x86::Xmm half(const x86::Ymm& whole, int which) {
    if (which == 0) return whole.xmm();
    const x86::Xmm upper = as.newXmm();
    as.vextracti128(upper, whole, 1);
    return upper;
  }
  x86::Ymm join(const x86::Xmm& lower, const x86::Xmm& upper) {
    const x86::Ymm whole = as.newYmm();
    as.vinsertf128(whole, lower.ymm(), upper, 1);
    return whole;
  }
  // Swaps rows and columns of 32-bit lanes, within each half.
  std::array<x86::Ymm, 4> transpose(const std::array<x86::Ymm, 4>& rows) {
    using enum x86::Inst::Id;
    const std::array low{apply(kIdVunpcklps, rows[0], rows[1]),
                         apply(kIdVunpcklps, rows[2], rows[3])};
    const std::array high{apply(kIdVunpckhps, rows[0], rows[1]),
                          apply(kIdVunpckhps, rows[2], rows[3])};
    return {apply(kIdVunpcklpd, low[0], low[1]), apply(kIdVunpckhpd, low[0], low[1]),
            apply(kIdVunpcklpd, high[0], high[1]), apply(kIdVunpckhpd, high[0], high[1])};
  }
  x86::Ymm is_nan(const x86::Ymm& floats) {
    const x86::Ymm out = as.newYmm();
    as.vcmpps(out, floats, floats, x86::VCmpImm::kUNORD_Q);
    return out;
  }
  x86::Ymm select(const x86::Ymm& condition, const x86::Ymm& if_true, const x86::Ymm& if_false) {
    const x86::Ymm out = as.newYmm();
    as.vblendvps(out, if_false, if_true, condition);
    return out;
  }

  x86::Compiler& as;
  // Points at the words.
  const x86::Gp frame;

 private:
  std::vector<u64>& words_;
};

}  // namespace warplab::jit
