#pragma once

#include "debug/values/sieve.h"
#include "report/json_fields.h"

namespace warplab::debug {

using report::Json;

// Why the program stands still, in the terms of a `stopped` event.
struct Halt {
  std::string reason;
  std::string text;
  std::vector<u64> breakpoints;
  // Those that gave cause; one becomes the focus.
  ThreadSet threads;
};

// What a `dataId` stands for.
struct Watchable {
  std::string name;
  Value value;
  Cell cell;
};

// All that stops a program which is left to run, in either direction.
class Breakpoints {
 public:
  struct Breakpoint {
    u64 id = 0;
    // It has one of these three.
    SourceLine where;
    std::vector<std::string> functions;
    std::optional<std::size_t> watchable;
    std::optional<source::Expression> condition;
    std::optional<Error> syntax_error;

    bool is_at(const Point& point) const;
  };

  Breakpoints(Symbols& symbols, History& history) : symbols_(symbols), history_(history) {}

  // Replaces them all with those of a `configure` message.
  void configure(const Json& settings);
  std::string add_watchable(Watchable watchable);

  // Memory must be as that event left it. With `only`, other threads pass breakpoints on lines.
  std::optional<Halt> test(u64 event, const ThreadSet* only = nullptr);

  const std::vector<Breakpoint>& all() const { return all_; }
  bool has_any_in_code() const;
  bool watches() const { return watches_; }
  bool stops_at_findings() const { return at_findings_; }
  bool stops_at_nan() const { return at_nan_; }

 private:
  const std::vector<const Breakpoint*>& at(const Point& point);
  const Sieve& sieve_for(const Breakpoint& breakpoint, const Viewpoint& from);
  void add_hits(const Breakpoint& breakpoint, Viewpoint from, const ThreadSet& threads, Halt& halt);
  std::optional<Halt> test_store(u64 number);

  Symbols& symbols_;
  History& history_;
  std::vector<Breakpoint> all_;
  std::vector<Watchable> watchables_;
  std::unordered_map<const Point*, std::vector<const Breakpoint*>> by_point_;
  // By breakpoint, point and frame, for the launch that was tested last.
  std::map<std::tuple<const Breakpoint*, const Point*, u32>, Sieve> sieves_;
  std::shared_ptr<const LaunchRun> sieved_launch_;
  bool watches_ = false;
  bool at_findings_ = false;
  bool at_nan_ = false;
  bool at_faults_ = false;
};

}  // namespace warplab::debug
