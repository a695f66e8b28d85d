#include "debug/session/breakpoints.h"

#include "debug/values/display.h"
#include "support/attempt.h"
#include "support/language.h"

namespace warplab::debug {
namespace {

bool mentions_variable_of_line(const source::Expression& expression, const Point& point) {
  if (std::ranges::count(point.changed, expression.text) != 0) return true;
  for (const Scope* scope = point.scope; scope != nullptr; scope = scope->parent) {
    for (const Variable& variable : scope->variables) {
      if (variable.name == expression.text && variable.line == point.where.line &&
          !variable.is_parameter) {
        return true;
      }
    }
  }
  return std::ranges::any_of(expression.operands, [&](const source::Expression& operand) {
    return mentions_variable_of_line(operand, point);
  });
}

Viewpoint viewpoint_at(Symbols& symbols, const BlockRun& block, const Frame& frame,
                       unsigned thread) {
  return {symbols, block, thread, {frame, frame.point->scope, frame.point->where}};
}

}  // namespace

void Breakpoints::configure(const Json& settings) {
  all_.clear();
  by_point_.clear();
  sieves_.clear();
  for (const Json& given : settings["breakpoints"]) {
    Breakpoint breakpoint{given["id"], report::read_place(given).value_or(SourceLine{}),
                          given.value("functions", std::vector<std::string>())};
    if (given.contains("dataId")) {
      breakpoint.watchable = std::strtoull(report::read_text(given, "dataId").c_str(), nullptr, 10);
      if (*breakpoint.watchable >= watchables_.size()) continue;
    }
    const std::string text = report::read_text(given, "condition");
    if (auto condition = source::parse_expression(text)) {
      breakpoint.condition = std::move(*condition);
    } else if (!text.empty()) {
      breakpoint.syntax_error = condition.error();
    }
    all_.push_back(std::move(breakpoint));
  }
  watches_ = std::ranges::any_of(all_, [](const Breakpoint& each) { return !!each.watchable; });
  at_findings_ = settings["findings"];
  at_nan_ = settings["nan"];
  at_faults_ = settings["faults"];
}

std::string Breakpoints::add_watchable(Watchable watchable) {
  watchables_.push_back(std::move(watchable));
  return std::to_string(watchables_.size() - 1);
}

bool Breakpoints::has_any_in_code() const {
  return std::ranges::any_of(all_, [](const Breakpoint& each) { return !each.watchable; });
}

bool Breakpoints::Breakpoint::is_at(const Point& point) const {
  if (!functions.empty()) {
    return point.opens_function && std::ranges::count(functions, point.scope->body->function) != 0;
  }
  if (where != point.where) return false;
  // A `for` is entered once, but a condition on what its line changes is meant for every round.
  if (point.line_has_loop && condition && mentions_variable_of_line(*condition, point)) {
    return point.starts_loop;
  }
  return point.opens_line;
}

const std::vector<const Breakpoints::Breakpoint*>& Breakpoints::at(const Point& point) {
  const auto [entry, is_new] = by_point_.try_emplace(&point);
  for (const Breakpoint& breakpoint : std::span(all_).first(is_new ? all_.size() : 0)) {
    if (breakpoint.is_at(point)) entry->second.push_back(&breakpoint);
  }
  return entry->second;
}

const Sieve& Breakpoints::sieve_for(const Breakpoint& breakpoint, const Viewpoint& from) {
  if (std::exchange(sieved_launch_, from.block.launch) != from.block.launch) sieves_.clear();
  const std::tuple place(&breakpoint, from.at.frame.point, from.at.frame.local_base);
  return sieves_.try_emplace(place, *breakpoint.condition, from).first->second;
}

void Breakpoints::add_hits(const Breakpoint& breakpoint, Viewpoint from, const ThreadSet& threads,
                           Halt& halt) {
  ThreadSet hits = breakpoint.condition ? ThreadSet() : threads;
  try {
    from.thread = threads.first();
    if (breakpoint.syntax_error) throw *breakpoint.syntax_error;
    if (breakpoint.condition && sieve_for(breakpoint, from).may_hold(from, threads)) {
      threads.for_each([&](unsigned thread) {
        from.thread = thread;
        if (is_true(*breakpoint.condition, from)) hits.add_thread(thread);
      });
    }
  } catch (const Error& error) {
    hits.add_thread(from.thread);
    halt.text = tr("the breakpoint's condition cannot be tested: {}", "无法判断断点的条件：{}",
                   error.message);
  }
  if (!hits.empty()) halt.breakpoints.push_back(breakpoint.id);
  halt.threads |= hits;
}

std::optional<Halt> Breakpoints::test(u64 number, const ThreadSet* only) {
  const Event& event = history_[number];
  if (event.kind == Event::Kind::Store) return watches_ ? test_store(number) : std::nullopt;
  if (event.kind == Event::Kind::Alarm) {
    const Alarm& alarm = *event.alarm;
    if (!std::array{at_findings_, at_faults_, at_nan_}[std::to_underlying(alarm.kind)]) return {};
    return Halt{"exception", alarm.text, {}, only_thread(alarm.thread)};
  }
  if (event.kind != Event::Kind::Place || all_.empty()) return std::nullopt;
  const std::vector<const Breakpoint*>& here = at(*event.stack.back().point);
  if (here.empty()) return std::nullopt;
  const ThreadSet threads = only != nullptr ? *event.threads & *only : *event.threads;
  if (threads.empty()) return std::nullopt;
  Halt halt;
  for (const Breakpoint* breakpoint : here) {
    add_hits(*breakpoint, viewpoint_at(symbols_, *event.block, event.stack.back(), 0), threads,
             halt);
    if (halt.reason.empty() && !halt.threads.empty())
      halt.reason = breakpoint->functions.empty() ? "breakpoint" : "function breakpoint";
  }
  return halt.threads.empty() ? std::nullopt : std::optional(std::move(halt));
}

std::optional<Halt> Breakpoints::test_store(u64 number) {
  const Event& event = history_[number];
  for (const Breakpoint& breakpoint : all_) {
    if (!breakpoint.watchable || event.block == nullptr) continue;
    const Watchable& watched = watchables_[*breakpoint.watchable];
    const ThreadSet writers = writers_of(event, watched.cell);
    if (writers.empty() || history_.only_repeats(number, watched.cell)) continue;
    const Stack stack = Moment(history_, number).stack_of(writers.last());
    if (stack.empty()) continue;
    const Viewpoint from = viewpoint_at(symbols_, *event.block, stack.back(), writers.last());
    Halt halt{"data breakpoint"};
    add_hits(breakpoint, from, writers, halt);
    if (halt.threads.empty()) continue;
    halt.threads = only_thread(halt.threads.last());
    const auto text_after = [&](u64 last) {
      history_.go_to(last);
      const Result<std::string> text = attempt([&] { return text_of(watched.value, from); });
      return text ? *text : text.error().message;
    };
    const std::string before = text_after(number - 1);
    const std::string change = tr("{} was {}, and is now {}", "{} 原来是 {}，现在是 {}",
                                  watched.name, before, text_after(number));
    if (halt.text.empty()) halt.text = change + among(writers);
    return halt;
  }
  return std::nullopt;
}

}  // namespace warplab::debug
