#include "debug/session/scout.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "debug/values/sieve.h"
#include "exec/context.h"
#include "exec/memory/undo_log.h"

namespace warplab::debug {
namespace {

constexpr u64 kNoBlock = ~u64{0};
constexpr u64 kBlocksBetweenLooks = 32;
constexpr u64 kBlocksBetweenListens = 256;
constexpr std::size_t kMostUndoBytes = 32 << 20;

}  // namespace

class Scout::Worker final : public exec::Observer {
 public:
  explicit Worker(Scout& scout) : log(*scout.launch_.memory), scout_(scout) {}

  void on_block_start(const exec::View& view) override {
    // Blocks that take turns could not be undone one by one.
    if (std::exchange(is_in_block_, true)) return run->cancel();
    running.store(view.block->linear_index, std::memory_order_release);
    if (++started_ % kBlocksBetweenLooks == 0) log.forget_before(scout_.lowest_running());
    if (started_ % kBlocksBetweenListens != 0) return;
    const std::lock_guard lock(scout_.debugger_.host);
    if (scout_.debugger_.listen()) run->cancel();
  }

  void on_block_end(const exec::View& view) override {
    const u64 block = view.block->linear_index;
    if (block != running) return;
    is_in_block_ = false;
    if (ended.empty() || ended.back().second != block) ended.emplace_back(block, block);
    ++ended.back().second;
  }

  void on_probe(exec::Context& context, const exec::Op& probe) override {
    if (!may_pass(context, probe))
      context.fail(&probe, exec::FaultKind::Cancelled, "", context.threads().first());
  }

  exec::Launch* run = nullptr;
  alignas(64) std::atomic<u64> running = kNoBlock;
  // Ranges of blocks.
  alignas(64) std::vector<std::pair<u64, u64>> ended;
  exec::UndoLog log;

 private:
  bool may_pass(exec::Context& context, const exec::Op& probe) {
    switch (const u64 kind = probe.sources[0].constant.base) {
      case ScoutCode::kStore:
        log.keep(context.block->linear_index, context.addresses(probe.sources[2]),
                 context.threads(), probe.sources[1].constant.base);
        return log.bytes() < kMostUndoBytes;
      case ScoutCode::kGiveUp:
        return false;
      case ScoutCode::kResult:
        return context.threads().all_of([&](unsigned thread) {
          const u64 bits = context.read(probe.sources[1], thread);
          return std::ranges::all_of(*probe.instruction->idle_within, [=](lower::Bound bound) {
            return (bits & bound.mask) <= bound.highest;
          });
        });
      default:
        return !may_stop(context, scout_.debugger_.symbols.points[kind - kPointMarks]);
    }
  }

  bool may_stop(const exec::View& view, const Point& point) {
    // It owns nothing, so workers share no counter.
    BlockRun block({std::shared_ptr<void>(), &scout_.launch_}, *view.block);
    block.local_top = view.group->frame.local_top;
    const u32 frame = view.group->frame.local_base;
    const Viewpoint from{
        scout_.debugger_.symbols, block, view.threads().first(), {{&point, frame}, point.scope}};
    try {
      const auto [known, is_new] = sieves_.try_emplace({&point, frame});
      if (is_new && !make_sieves(from, known->second)) return true;
      return std::ranges::any_of(
          known->second, [&](const Sieve& sieve) { return sieve.may_hold(from, view.threads()); });
    } catch (const Error&) {
      return true;
    }
  }

  // False if a breakpoint there has no condition.
  bool make_sieves(Viewpoint from, std::vector<Sieve>& sieves) const {
    const std::lock_guard lock(scout_.debugger_.host);
    from.at.where = from.at.frame.point->where;
    for (const Breakpoints::Breakpoint& breakpoint : scout_.code_->breakpoints) {
      if (!breakpoint.is_at(*from.at.frame.point)) continue;
      if (!breakpoint.condition) return false;
      sieves.emplace_back(*breakpoint.condition, from);
    }
    return true;
  }

  Scout& scout_;
  bool is_in_block_ = false;
  u64 started_ = 0;
  std::map<std::pair<const Point*, u32>, std::vector<Sieve>> sieves_;
};

Scout::Scout(Debugger& debugger, LaunchRun launch, unsigned workers)
    : debugger_(debugger), launch_(std::move(launch)) {
  while (workers_.size() < workers) workers_.push_back(std::make_unique<Worker>(*this));
}

Scout::~Scout() = default;

lower::Instrumentation Scout::instrumentation() const {
  return {.allows_compiling = true, .edit = code_};
}

void Scout::work(unsigned worker, exec::Launch& run) {
  Worker& own = *workers_[worker];
  own.run = &run;
  own.running = 0;
  const exec::Stop stop = exec::Launch::Worker(run, &own).resume();
  if (stop == exec::Stop::Finished) own.running = kNoBlock;
  if (stop == exec::Stop::Waiting) run.cancel();
}

u64 Scout::lowest_running() const {
  u64 lowest = kNoBlock;
  for (const auto& worker : workers_) lowest = std::min<u64>(lowest, worker->running);
  return lowest;
}

u64 Scout::settle() {
  std::map<u64, u64> ended;
  for (const auto& worker : workers_) ended.insert(worker->ended.begin(), worker->ended.end());
  u64 done = 0;
  while (ended.contains(done)) done = ended[done];
  std::vector<const exec::UndoLog*> logs;
  for (const auto& worker : workers_) logs.push_back(&worker->log);
  exec::UndoLog::undo_from(done, logs);
  if (done != 0) debugger_.history.forget_all();
  return done;
}

}  // namespace warplab::debug
