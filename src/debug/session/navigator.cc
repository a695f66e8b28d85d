#include "debug/session/navigator.h"

#include "support/language.h"

namespace warplab::debug {

Navigator::Level Navigator::Level::of(Stack stack) {
  if (stack.empty()) return {};
  Level level{0, stack.back().point->scope->body, stack.back().point->where.line};
  for (const Frame& frame : stack) level.depth += frame.point->depth;
  return level;
}

void Navigator::move_to(u64 event) {
  next_ = event + 1;
  history_.go_to(event);
}

void Navigator::aim(Move move) {
  move_ = move;
  const bool at_line_end = !std::exchange(ran_, {}).empty();
  step_start_ = move == Move::Continue ? std::nullopt : std::optional(next_);
  if (move == Move::Continue) return;
  waiting_.reset();
  if (move == Move::ToLineEnd) {
    // Where threads stand at the start of a line, that is the one.
    if (history_[position()].kind == Event::Kind::Place && !at_line_end) --next_;
    return;
  }
  Moment moment(history_, position());
  if (block_) origin_ = Level::of(moment.stack_of(focus_));
  if (!block_ || origin_.depth == 0 || moment.state_of(focus_) == ThreadState::Gone)
    move_ = Move::ToAnyLine;
}

void Navigator::pause() {
  move_ = Move::ToAnyLine;
  pauses_ = true;
}

bool Navigator::ends_step(const Event& event) {
  if (move_ == Move::ToAnyLine) return event.kind == Event::Kind::Place;
  if (move_ == Move::Continue || !event.involves(block_.get(), focus_)) return false;
  if (event.kind == Event::Kind::Exit) {
    move_ = Move::ToAnyLine;
    has_ended_ = true;
  }
  if (event.kind != Event::Kind::Place) return false;
  const Level level = Level::of(event.stack);
  if (move_ == Move::Out) return level.depth < origin_.depth;
  return level != origin_ && (move_ == Move::In || level.depth <= origin_.depth);
}

bool Navigator::ends_line(const Event& event) {
  if (event.block == nullptr) return false;
  const bool is_place = event.kind == Event::Kind::Place;
  if (ran_.empty()) {
    origin_ = Level::of(Moment(history_, position()).stack_of(event.threads->first()));
    // Parameters are stored before a thread's first line.
    if (origin_.depth == 0 && event.alarm == nullptr) return false;
    ran_ = *event.threads;
  } else if (const bool is_same_block = event.block == history_[position() - 1].block;
             !is_same_block || !ran_.includes(*event.threads) ||
             (is_place && Level::of(event.stack) != origin_)) {
    move_to(position() - 1);
    return true;
  }
  return event.kind == Event::Kind::Exit || event.kind == Event::Kind::Alarm;
}

u64 Navigator::step_start() const {
  if (step_start_) return std::max(*step_start_, history_.begin());
  u64 number = position();
  while (number > history_.begin() && history_[number].kind != Event::Kind::Place) --number;
  return number;
}

std::optional<Halt> Navigator::advance() {
  if (waiting_) return arrive(*waiting_);
  while (next_ < history_.end()) {
    move_to(next_);
    const Event& event = history_[position()];
    if (move_ == Move::ToLineEnd) {
      if (!ends_line(event)) continue;
      const Event& last = history_[position()];
      return arrive({"step", "", {}, last.alarm != nullptr ? *last.threads : ran_});
    }
    if (ends_step(event)) {
      const std::string text = has_ended_ ? tr("the thread has ended", "该线程已结束") : "";
      return arrive({pauses_ ? "pause" : "step", text, {}, *event.threads});
    }
    std::optional<Halt> halt;
    if (move_ == Move::Continue) {
      halt = breakpoints_.test(position());
    } else {
      const ThreadSet own = event.block == block_.get() ? only_thread(focus_) : ThreadSet();
      halt = breakpoints_.test(position(), &own);
    }
    if (halt) return arrive(std::move(*halt));
  }
  return std::nullopt;
}

Halt Navigator::arrive(Halt halt) {
  const Event& event = history_[position()];
  if (event.block != block_.get() || !has_thread(halt.threads, focus_)) {
    // A step that its thread has not survived goes on in that thread's warp.
    const unsigned warp = focus_ / exec::kWarpSize;
    const u32 lanes = event.block == block_.get() ? halt.threads.lanes(warp) : 0;
    focus_ = lanes != 0 ? warp * exec::kWarpSize + *SetBits(lanes) : halt.threads.first();
    block_ = event.block != nullptr ? event.block->shared_from_this() : nullptr;
  }
  move_ = Move::Continue;
  pauses_ = has_ended_ = false;
  waiting_.reset();
  // A condition that picks some threads out stops once for each warp that has any.
  if (!halt.breakpoints.empty() && halt.threads != *event.threads) {
    Halt rest = halt;
    rest.threads.remove(focus_ / exec::kWarpSize, exec::kAllLanes);
    if (!rest.threads.empty()) waiting_ = std::move(rest);
  }
  return halt;
}

Halt Navigator::step_back() {
  aim(Move::Continue);
  if (!block_) return continue_back();
  const u32 depth = Level::of(Moment(history_, position()).stack_of(focus_)).depth;
  const u64 first = std::max(block_->first_event, history_.begin());
  // The start of the latest line before this point, leaving out what that line called.
  std::optional<u64> found;
  Level line;
  for (u64 number = position(); number-- > first;) {
    const Event& event = history_[number];
    if (event.kind != Event::Kind::Place || !event.involves(block_.get(), focus_)) continue;
    const Level level = Level::of(event.stack);
    if (level.depth > (found ? line.depth : depth)) continue;
    if (found && level != line) break;
    found = number;
    line = level;
  }
  move_to(found.value_or(position()));
  std::string text;
  if (!found) {
    text = first == block_->first_event
               ? tr("this is the thread's first line", "这已是该线程的第一行")
               : tr("this is as far back as the history is kept", "更早的历史记录已不再保留");
  }
  return arrive({"step", text, {}, only_thread(focus_)});
}

Halt Navigator::continue_back() {
  aim(Move::Continue);
  u64 earliest = position();
  for (u64 number = position(); number-- != history_.begin();) {
    move_to(number);
    if (history_[number].kind == Event::Kind::Place) earliest = number;
    if (std::optional<Halt> halt = breakpoints_.test(number)) {
      Halt arrived = arrive(std::move(*halt));
      waiting_.reset();
      return arrived;
    }
  }
  const ThreadSet* threads = history_[earliest].threads;
  move_to(earliest);
  const std::string text =
      history_.is_whole()
          ? tr("this is where the history starts", "已回到历史记录的起点")
          : tr("this is as far back as the history is kept", "更早的历史记录已不再保留");
  return arrive({"entry", text, {}, threads != nullptr ? *threads : only_thread(0)});
}

std::optional<u64> Navigator::find_writer(const Cell& cell) const {
  std::optional<u64> found;
  for (u64 number = position(); number-- != history_.begin();) {
    if (writers_of(history_[number], cell).empty()) continue;
    found = number;
    if (!history_.only_repeats(number, cell)) break;
  }
  history_.go_to(position());
  return found;
}

void Navigator::land_on(u64 event, unsigned thread) {
  aim(Move::Continue);
  // Parameters are stored before a thread's first line.
  const BlockRun* block = history_[event].block;
  if (Moment(history_, event).stack_of(thread).empty()) {
    while (event < position() && (history_[event].kind != Event::Kind::Place ||
                                  !history_[event].involves(block, thread))) {
      ++event;
    }
  }
  move_to(event);
  arrive({.threads = only_thread(thread)});
}

}  // namespace warplab::debug
