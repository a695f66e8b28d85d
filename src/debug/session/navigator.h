#pragma once

#include "debug/session/breakpoints.h"

namespace warplab::debug {

// Where in the history the user stands, with which thread, and where they are going.
class Navigator {
 public:
  // ToLineEnd lets whichever threads come next finish their line, and passes all breakpoints.
  enum class Move : u8 { Continue, Over, In, Out, ToAnyLine, ToLineEnd };

  Navigator(History& history, Breakpoints& breakpoints)
      : history_(history), breakpoints_(breakpoints) {}

  u64 position() const { return next_ - 1; }
  unsigned focus() const { return focus_; }
  void set_focus(unsigned thread) { focus_ = thread; }
  // The first event of the step that led here, or else of the line that was interrupted.
  u64 step_start() const;
  // After ToLineEnd, the threads that ran the line.
  const ThreadSet& ran() const { return ran_; }

  // Only a breakpoint or an alarm will stop it.
  bool runs_freely() const { return move_ == Move::Continue && !waiting_; }

  // These two only say where `advance` is to stop.
  void aim(Move move);
  void pause();
  // Goes forward through what has happened. Nothing if the program must run on first.
  std::optional<Halt> advance();

  Halt step_back();
  Halt continue_back();
  // The latest store to it, other than the one that the user stands at.
  std::optional<u64> find_writer(const Cell& cell) const;
  void land_on(u64 event, unsigned thread);

 private:
  // A thread's line, and how deep in calls it is.
  struct Level {
    u32 depth = 0;
    const Scope* body = nullptr;
    u32 line = 0;

    static Level of(Stack stack);
    bool operator==(const Level&) const = default;
  };

  void move_to(u64 event);
  bool ends_step(const Event& event);
  bool ends_line(const Event& event);
  Halt arrive(Halt halt);

  History& history_;
  Breakpoints& breakpoints_;
  u64 next_ = 0;
  std::shared_ptr<const BlockRun> block_;
  unsigned focus_ = 0;
  Move move_ = Move::Continue;
  bool pauses_ = false;
  // The focus has not survived its step.
  bool has_ended_ = false;
  Level origin_;
  std::optional<u64> step_start_;
  ThreadSet ran_;
  // The other warps that have met a condition at this very event.
  std::optional<Halt> waiting_;
};

}  // namespace warplab::debug
