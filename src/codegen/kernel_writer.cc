#include "codegen/stages.h"

#include "codegen/segment.h"

namespace warplab::codegen {
namespace {

using jit::Node;
using jit::Step;
using llvm::BasicBlock;

// After this many attempts, nothing more is assumed of the bits of a value that a loop changes.
constexpr unsigned kPatientAttempts = 3;

// What one attempt learns that it should have known earlier. The kernel is written until that is
// nothing.
struct Lessons {
  // By node: its branch may part threads, threads come to it from later nodes, and with what.
  std::vector<bool> diverges;
  std::vector<bool> is_reached;
  std::vector<Registers> from_later;
  unsigned attempts = 0;
};

void meet(Registers& into, const Registers& other) {
  for (const auto& [slot, held] : other) {
    if (const auto [entry, is_new] = into.try_emplace(slot, held); !is_new)
      entry->second.meet(held);
  }
}

class KernelWriter {
 public:
  KernelWriter(Unit& unit, LaneFunctions& functions, Lessons& lessons)
      : unit_(unit),
        description_(unit.description),
        functions_(functions),
        lessons_(lessons),
        waiting_(description_, lessons.diverges),
        all_slots_(description_.slots, true),
        places_(description_.nodes.size()) {
    for (Place& place : places_) {
      place.test = unit.new_block();
      place.body = unit.new_block();
    }
  }

  // Returns whether the code is right.
  bool write() {
    Builder at = unit_.builder(unit_.entry);
    llvm::SwitchInst* entries = at.CreateSwitch(unit_.function->getArg(1), write_start());
    unit_.product.holdings.resize(places_.size());
    for (node_ = 0; node_ < places_.size(); ++node_) {
      Place& place = places_[node_];
      place.is_reached |= lessons_.is_reached[node_];
      write_test();
      if (!place.is_reached) {
        unit_.builder(place.body).CreateUnreachable();
        continue;
      }
      if (description_.nodes[node_].is_entry) {
        entries->addCase(at.getInt32(node_), place.body);
        unit_.product.entries.push_back(node_);
      }
      write_node();
    }
    return is_right_;
  }

 private:
  // Some threads on their way to a node. Its code is missing until that node's registers are known.
  struct Edge {
    BasicBlock* start = nullptr;
    BasicBlock* end = nullptr;
    Registers registers;
    llvm::Value* threads = nullptr;
  };
  struct Place {
    // The first takes up the threads that wait there, or passes on if there are none.
    BasicBlock* test = nullptr;
    BasicBlock* body = nullptr;
    bool is_reached = false;
    std::vector<Edge> edges;
    Registers registers;
  };

  const Node& node() const { return description_.nodes[node_]; }
  Setting setting(const Slots& shared_slots) const {
    return {unit_, functions_, node_, shared_slots};
  }
  llvm::Value* waiting_at(Builder& at, u32 node) const {
    return Unit::offset(at, unit_.pointer_in(at, offsetof(jit::Frame, waiting)),
                        i64{node} * sizeof(jit::WarpMasks));
  }

  BasicBlock* write_start() {
    BasicBlock* start = unit_.new_block();
    Builder at = unit_.builder(start);
    llvm::Value* all = unit_.mask_where([](unsigned) { return true; });
    Unit::store(at, all, unit_.running(at));
    Unit::store(at, all, unit_.live(at));
    at.SetInsertPoint(write_steps(start, description_.start, all_slots_));
    places_[0].is_reached = true;
    places_[0].edges.push_back(leave_by_edge(at, unit_.running(at)));
    at.CreateBr(places_[0].body);
    return start;
  }

  // Goes to the first node at which threads wait while this one runs.
  void run_next(Builder& at) const {
    const std::set<u32>& candidates = waiting_.at[node_];
    candidates.empty() ? static_cast<void>(at.CreateRet(at.getInt8(1)))
                       : static_cast<void>(at.CreateBr(places_[*candidates.begin()].test));
  }

  void write_test() {
    Builder at = unit_.builder(places_[node_].test);
    if (places_[node_].is_reached) {
      BasicBlock* some = unit_.new_block();
      BasicBlock* none = unit_.new_block();
      llvm::Value* place = waiting_at(at, node_);
      llvm::Value* threads = unit_.load_mask(at, place);
      at.CreateCondBr(unit_.any(at, threads), some, none);
      at.SetInsertPoint(some);
      Unit::store(at, threads, unit_.running(at));
      Unit::store(at, llvm::Constant::getNullValue(unit_.mask_type), place);
      at.CreateBr(places_[node_].body);
      at.SetInsertPoint(none);
    }
    run_next(at);
  }

  void write_node() {
    Place& place = places_[node_];
    place.registers = lessons_.from_later[node_];
    for (const Edge& edge : place.edges) meet(place.registers, edge.registers);
    keep_only(place.registers, slots_of(description_, node().live_in));
    for (auto& [slot, held] : place.registers) {
      if (waiting_.overwritten[node_][slot]) held.lose_base();
    }
    for (Edge& edge : place.edges) write_edge(edge, place.registers);
    unit_.product.holdings[node_] = holdings_of(place.registers, unit_);

    registers_ = place.registers;
    Builder at = unit_.builder(
        write_steps(place.body, node().steps, slots_of(description_, node().live_at_end)));
    write_ending(at);
  }

  BasicBlock* write_steps(BasicBlock* block, llvm::ArrayRef<Step> steps, const Slots& live_at_end) {
    std::vector<Slots> live(steps.size() + 1, live_at_end);
    for (std::size_t index = steps.size(); index-- > 0;) {
      live[index] = live[index + 1];
      for (const jit::Place& result : results_of(steps[index])) live[index].reset(result.slot);
      for (const jit::Place& source : sources_of(steps[index])) {
        if (!source.is_constant) live[index].set(source.slot);
      }
    }
    const Setting here = setting(waiting_.needed[node_]);
    for (std::size_t next = 0; next < steps.size();) {
      Builder at = unit_.builder(block);
      Segment segment(here, registers_, block, unit_.running(at));
      auto verdict = Segment::Verdict::Added;
      while (next < steps.size() && (verdict = segment.add(steps[next])) == Segment::Verdict::Added)
        ++next;
      block = segment.finish(live[next]);
      if (verdict != Segment::Verdict::NeedsInterpreter) continue;
      block = interpret(here, registers_, block, steps[next], live[next + 1]);
      ++next;
    }
    return block;
  }

  Edge leave_by_edge(Builder& at, llvm::Value* threads) const {
    Edge edge{unit_.new_block(), unit_.new_block(), registers_, threads};
    at.CreateBr(edge.start);
    at.SetInsertPoint(edge.end);
    return edge;
  }

  void write_edge(Edge& edge, const Registers& wanted) const {
    const Setting here = setting(all_slots_);
    Segment segment(here, edge.registers, edge.start, edge.threads);
    for (const auto& [slot, held] : wanted) {
      const auto own = edge.registers.find(slot);
      if (held.is_varying && own != edge.registers.end() && !own->second.is_varying)
        segment.spell_out(slot);
    }
    unit_.builder(segment.finish(all_slots_)).CreateBr(edge.end);
  }

  // Gives the threads of the mask at `threads` the registers that the target expects.
  void prepare_for(Builder& at, u32 target, llvm::Value* threads) {
    Place& place = places_[target];
    Edge edge = leave_by_edge(at, threads);
    if (target > node_) {
      place.is_reached = true;
      return place.edges.push_back(std::move(edge));
    }
    keep_only(edge.registers, slots_of(description_, description_.nodes[target].live_in));
    Registers wanted = place.registers;
    meet(wanted, edge.registers);
    if (wanted != place.registers || !place.is_reached) {
      is_right_ = false;
      if (!place.is_reached) lessons_.is_reached[target] = true;
      for (auto& [slot, held] : wanted) {
        const auto before = place.registers.find(slot);
        if (before != place.registers.end() && before->second == held) continue;
        if (lessons_.attempts > kPatientAttempts && !held.known.isConstant()) held.forget_bits();
        meet(lessons_.from_later[target], {{slot, held}});
      }
    }
    write_edge(edge, place.registers);
  }

  void add_to(Builder& at, llvm::Value* place, llvm::Value* threads) const {
    Unit::store(at, at.CreateOr(unit_.load_mask(at, place), threads), place);
  }
  void retire(Builder& at, llvm::Value* threads) const {
    Unit::store(at, at.CreateAnd(unit_.load_mask(at, unit_.live(at)), at.CreateNot(threads)),
                unit_.live(at));
  }

  // For all the running threads.
  void go_to(Builder& at, u32 target) {
    prepare_for(at, target, unit_.running(at));
    if (target <= node_) {
      llvm::Value* fuel = unit_.pointer_in(at, offsetof(jit::Frame, fuel));
      Unit::store(at, at.CreateSub(Unit::load(at, at.getInt32Ty(), fuel), at.getInt32(1)), fuel);
    }
    const std::set<u32>& candidates = waiting_.at[node_];
    if (candidates.empty() || *candidates.begin() > target)
      return static_cast<void>(at.CreateBr(places_[target].body));
    add_to(at, waiting_at(at, target), unit_.load_mask(at, unit_.running(at)));
    run_next(at);
  }

  u32 note_of_ending() {
    return unit_.add_note(
        {.node = node_, .first_op = node().last_op, .others = holdings_of(registers_, unit_)});
  }
  void leave(Builder& at) {
    unit_.call_out(at, offsetof(jit::Frame, leave), note_of_ending());
    at.CreateBr(unit_.gone);
  }

  void write_ending(Builder& at) {
    if (node().ending == Node::Ending::Leave) return leave(at);
    if (node().ending == Node::Ending::Exit) {
      if (!waiting_.at[node_].empty()) retire(at, unit_.load_mask(at, unit_.running(at)));
      return run_next(at);
    }
    if (std::ranges::min(node().targets) <= node_) {
      Builder tired = unit_.builder(unit_.new_block());
      llvm::Value* fuel =
          Unit::load(at, at.getInt32Ty(), unit_.pointer_in(at, offsetof(jit::Frame, fuel)));
      unit_.require(at, at.CreateICmpSGT(fuel, at.getInt32(1)), tired.GetInsertBlock());
      leave(tired);
    }
    if (node().ending == Node::Ending::Branch && node().targets[0] != node().targets[1])
      return branch(at);
    at.SetInsertPoint(write_steps(at.GetInsertBlock(), node().passes, all_slots_));
    go_to(at, node().targets[0]);
  }

  void branch(Builder& at) {
    const Setting here = setting(all_slots_);
    Segment reading(here, registers_, at.GetInsertBlock(), unit_.running(at));
    const Value predicate = reading.read(node().predicate);
    llvm::Value* where_true = reading.mask_of(predicate);
    at.SetInsertPoint(reading.finish(all_slots_));
    if (predicate.is_constant()) return go_to(at, node().targets[predicate.base().isOne() ? 0 : 1]);
    if (!predicate.is_uniform()) return part(at, where_true);
    const std::array ways{unit_.new_block(), unit_.new_block()};
    at.CreateCondBr(predicate.ir, ways[0], ways[1]);
    for (const std::size_t way : {0, 1}) {
      at.SetInsertPoint(ways[way]);
      go_to(at, node().targets[way]);
    }
  }

  // Those for the later target wait there, unless all go that way.
  void part(Builder& at, llvm::Value* where_true) {
    is_right_ &= lessons_.diverges[node_];
    lessons_.diverges[node_] = true;
    const auto [earlier, later] = std::ranges::minmax(node().targets);
    llvm::Value* running = unit_.load_mask(at, unit_.running(at));
    llvm::Value* leaving =
        at.CreateAnd(running, later == node().targets[0] ? where_true : at.CreateNot(where_true));
    llvm::Value* staying = at.CreateXor(running, leaving);
    BasicBlock* some_leave = unit_.new_block();
    BasicBlock* all_leave = unit_.new_block();
    BasicBlock* parted = unit_.new_block();
    BasicBlock* some_stay = unit_.new_block();
    at.CreateCondBr(unit_.any(at, leaving), some_leave, some_stay);
    at.SetInsertPoint(some_leave);
    at.CreateCondBr(unit_.any(at, staying), parted, all_leave);
    at.SetInsertPoint(all_leave);
    go_to(at, later);

    at.SetInsertPoint(parted);
    Unit::store(at, leaving, unit_.rest(at));
    if (description_.nodes[later].only_exits) {
      retire(at, leaving);
    } else {
      prepare_for(at, later, unit_.rest(at));
      add_to(at, waiting_at(at, later), leaving);
    }
    Unit::store(at, staying, unit_.running(at));
    if (description_.reports_divergence)
      unit_.call_out(at, offsetof(jit::Frame, note_divergence), note_of_ending());
    at.CreateBr(some_stay);
    at.SetInsertPoint(some_stay);
    go_to(at, earlier);
  }

  Unit& unit_;
  const jit::Description& description_;
  LaneFunctions& functions_;
  Lessons& lessons_;
  const Waiting waiting_;
  const Slots all_slots_;
  std::vector<Place> places_;
  u32 node_ = 0;
  Registers registers_;
  bool is_right_ = true;
};

}  // namespace

jit::Product write_kernel(llvm::Module& module, const jit::Description& description,
                          LaneFunctions& functions) {
  const std::size_t nodes = description.nodes.size();
  Tables tables(Unit::lanes_for(description.simd));
  for (Lessons lessons{std::vector<bool>(nodes), std::vector<bool>(nodes),
                       std::vector<Registers>(nodes)};
       ; ++lessons.attempts) {
    Unit unit(module, description, tables);
    if (KernelWriter(unit, functions, lessons).write()) return std::move(unit.product);
    unit.function->eraseFromParent();
  }
}

}  // namespace warplab::codegen
