#pragma once

#include <atomic>
#include <optional>

#include "exec/context.h"
#include "jit/compiler.h"
#include "jit/outline.h"

namespace warplab::jit {

// Runs one version's code on one worker, and passes blocks between it and the interpreter.
class Runner : Frame {
 public:
  Runner(exec::Context& context, const Outline& outline, std::shared_ptr<const Code> code);
  // For stores that have gone past the caches.
  ~Runner() { std::atomic_thread_fence(std::memory_order_seq_cst); }

  // As BackendWorker::run_block.
  const exec::Op* start(bool follows_one);
  // For the running group at an entry. Returns what its handler should, or nothing if it stays.
  std::optional<const exec::Op*> take_over(const exec::Op* op);
  // Whether the interpreter has lately had to do too much of the code's own work.
  bool keeps_missing();

 private:
  // What is worth keeping from one launch to the next.
  struct Notes {
    std::shared_ptr<const Code> code;
    std::vector<const exec::Pattern*> patterns;
    std::vector<WarpMasks> waiting;
    std::vector<KnownWindow> windows;
    std::vector<u64> trails;
  };

  template <bool (Runner::*kMember)(const SegmentNote&)>
  WARPLAB_INLINE static bool answer(Frame* frame, u32 segment) {
    auto& runner = static_cast<Runner&>(*frame);
    return (runner.*kMember)(runner.product_.segments[segment]);
  }
  WARPLAB_INLINE bool run_segment(const SegmentNote& segment);
  bool leave_before(const SegmentNote& segment);
  WARPLAB_INLINE bool report_accesses(const SegmentNote& segment);
  WARPLAB_INLINE bool report_divergence(const SegmentNote& segment);

  Notes& notes_for(std::shared_ptr<const Code> code);
  void attach();
  void forget_windows();
  bool run_code(u32 node);
  exec::ThreadSet threads_of(const WarpMasks& masks) const;
  // Brings the interpreter's running group up to date, but for its values.
  WARPLAB_INLINE void enter(const SegmentNote& segment, const WarpMasks& threads);
  const exec::Pattern* pattern_of(i32 table);
  // These two turn the code's registers into the interpreter's, and back where they fit.
  void reveal(std::span<const Holding> holdings, exec::Group& group);
  bool adopt(std::span<const Holding> holdings);
  WARPLAB_INLINE bool would_wait(const exec::Op& op) const;
  WARPLAB_INLINE bool run_ops(const SegmentNote& segment);
  void learn_window(const AccessNote& access, const exec::Op* op);
  bool run_rest_of(const SegmentNote& segment);
  void hand_back(const SegmentNote& segment, u32 op);

  exec::Context& context_;
  const Outline& outline_;
  Notes& notes_;
  const Product& product_;
  const Entry entry_;
  const exec::Op* const ops_;
  const unsigned warps_;
  const exec::Block* attached_ = nullptr;
  u32 activation_ = 0;
  u64 window_epoch_ = 0;
  const exec::Op* left_at_ = nullptr;
  // Blocks, and rounds of loops.
  u64 runs_ = 0;
  u64 misses_ = 0;
  unsigned tries_to_skip_ = 0;
};

}  // namespace warplab::jit
