// The block's threads and the arrays in sight, with what the latest step did to them.
#include <set>

#include "debug/session/inspector.h"
#include "debug/values/display.h"
#include "gpu/banks.h"
#include "gpu/sectors.h"
#include "report/finding.h"
#include "support/attempt.h"

namespace warplab::debug {
namespace {

constexpr u64 kMostCells = 256;
constexpr std::size_t kMostArrays = 12;
constexpr u64 kMostEventsOfStep = 20'000;

struct PicturedArray {
  std::string name;
  Value first;
  exec::Place place;
  u64 length = 0;
  // For an array of arrays, the lengths of the inner ones.
  std::vector<u64> rows;
  std::set<u64> reads;
  std::set<u64> writes;

  u64 step() const { return first.plain().size; }
};

u32 cost_of(const Event& event) {
  const Store& store = *event.store;
  u32 cost = 0;
  // Larger ones are bulk copies, which are not made by lanes.
  if (store.size > 16 || !std::has_single_bit(store.size)) return 0;
  for (const unsigned warp : event.threads->warps()) {
    gpu::WarpAccess lanes{.mask = event.threads->lanes(warp),
                          .bytes = static_cast<u32>(store.size)};
    for (const unsigned lane : SetBits(lanes.mask))
      lanes.addresses[lane] = store.addresses[warp * exec::kWarpSize + lane];
    const auto operation =
        event.kind == Event::Kind::Load ? gpu::SharedOperation::Load : gpu::SharedOperation::Store;
    cost += store.space == Space::Global ? gpu::count_sectors(lanes)
                                         : gpu::shared_cost(lanes, operation).wavefronts;
  }
  return cost;
}

class Painter {
 public:
  explicit Painter(const Viewpoint& from) : from_(from) {}

  void add_array(const Variable& variable, const Viewpoint& owner) try {
    const Value value = owner.value_of(variable);
    if (!has_elements(value) || (!value.plain().is_aggregate() && owner.is_unset(value))) return;
    PicturedArray array{variable.name, child_of(value, 0, owner), {}, count_children(value, owner)};
    while (array.first.plain().kind == Type::Kind::Array) {
      array.length *= array.rows.emplace_back(array.first.plain().count);
      array.first = child_of(array.first, 0, owner);
    }
    array.place = exec::locate(Space::Generic, *array.first.address);
    const auto is_same = [&](const PicturedArray& other) {
      return other.first.address == array.first.address && other.step() == array.step();
    };
    if (array.length != 0 && array.step() != 0 && owner.room_at(*array.first.address) != 0 &&
        arrays_.size() < kMostArrays && std::ranges::none_of(arrays_, is_same)) {
      arrays_.push_back(std::move(array));
    }
  } catch (const Error&) {
    // It has no value to draw.
    return;
  }

  void add_access(const Event& event) {
    const Store& store = *event.store;
    const bool writes = event.kind == Event::Kind::Store;
    const PicturedArray* named = nullptr;
    event.threads->for_each([&](unsigned thread) {
      const u64 address = store.addresses[thread];
      const bool is_stray = from_.block.memory_at(store.space, address).empty();
      for (PicturedArray& array : arrays_) {
        const u64 offset = address - array.place.address;
        const u64 reach = array.length + (is_stray ? kMostCells : 0);
        if (array.place.space != store.space || offset / array.step() >= reach) continue;
        const u64 end = divide_up(offset + std::min(store.size, kMostCells), array.step());
        for (u64 index = offset / array.step(); index < end; ++index)
          (writes ? array.writes : array.reads).insert(index);
        // Of those that overlap, the last to start is the most likely.
        if (named == nullptr || named->place.address < array.place.address) named = &array;
      }
    });
    if (named == nullptr) return;
    const Json kind{
        {"array", named->name}, {"shared", store.space == Space::Shared}, {"writes", writes}};
    auto same = std::ranges::find(costs_, kind, &std::pair<Json, u64>::first);
    if (same == costs_.end()) same = costs_.insert(same, {kind, 0});
    same->second += cost_of(event);
  }

  void paint(Json& picture) const {
    picture["arrays"] = picture["accesses"] = Json::array();
    for (const PicturedArray& array : arrays_) picture["arrays"].push_back(json_of(array));
    for (auto [access, cost] : costs_) {
      access["cost"] = cost;
      picture["accesses"].push_back(std::move(access));
    }
  }

 private:
  // A long one is shown from where the step touched it.
  Json json_of(const PicturedArray& array) const {
    const std::set<u64>& touched = array.writes.empty() ? array.reads : array.writes;
    u64 first = touched.empty() || *touched.rbegin() < kMostCells ? 0 : *touched.begin() / 32 * 32;
    first = std::min(first, (array.length - 1) / 32 * 32);
    Json values = Json::array();
    for (u64 index = first; index < std::min(array.length, first + kMostCells); ++index) {
      const Value cell{array.first.type, *array.first.address + index * array.step()};
      try {
        values.push_back(from_.is_unset(cell) ? Json() : Json(text_of(cell, from_)));
      } catch (const Error&) {
        values.push_back("?");
      }
    }
    const auto in_sight = [&](const std::set<u64>& all) {
      return std::vector(all.lower_bound(first), all.lower_bound(first + kMostCells));
    };
    return {{"name", array.name},
            {"shared", array.place.space == Space::Shared},
            {"length", array.length},
            {"rows", array.rows},
            {"first", first},
            {"values", values},
            {"reads", in_sight(array.reads)},
            {"writes", in_sight(array.writes)}};
  }

  const Viewpoint& from_;
  std::vector<PicturedArray> arrays_;
  std::vector<std::pair<Json, u64>> costs_;
};

}  // namespace

Json Inspector::picture(const Json& arguments) {
  const Viewpoint from = viewpoint_of(0);
  const BlockRun& block = from.block;
  const Dim3 shape = block.launch->config.block;
  Json picture{
      {"kernel", block.launch->name},         {"block", report::position_text(block.index)},
      {"shape", {shape.x, shape.y, shape.z}}, {"focus", from.thread},
      {"line", from.at.where.line},           {"variables", Json::array()}};
  for (unsigned thread = 0; thread < block.threads(); ++thread) {
    const Stack stack = moment_.stack_of(thread);
    ThreadState state = moment_.state_of(thread);
    if (state == ThreadState::Active && !navigator_.ran().empty()) state = ThreadState::Waiting;
    if (has_thread(navigator_.ran(), thread)) state = ThreadState::Active;
    picture["states"].push_back(std::array{"active", "waiting", "gone"}[std::to_underlying(state)]);
    picture["lines"].push_back(stack.empty() ? 0 : stack.back().point->where.line);
  }
  picture["exits"] = event_.kind == Event::Kind::Exit;
  if (const Alarm* alarm = event_.alarm)
    picture["alarm"] = {{"kind", alarm->name}, {"text", alarm->text}, {"line", alarm->where.line}};

  Painter painter(from);
  for (const SourceFrame& frame : source_frames(moment_.stack_of(from.thread))) {
    const Viewpoint owner{symbols_, block, from.thread, frame, &moment_};
    for (const Variable* variable : owner.locals()) painter.add_array(*variable, owner);
  }
  for (const Variable& variable : from.at.scope->globals->variables)
    painter.add_array(variable, from);
  std::vector<const Store*> local_stores;
  const u64 end = navigator_.position() + 1;
  for (u64 number = std::max(navigator_.step_start(), end - std::min(end, kMostEventsOfStep));
       number < end; ++number) {
    const Event& event = history_[number];
    if (event.block != &block || event.store == nullptr) continue;
    if (event.store->space != Space::Local) {
      painter.add_access(event);
    } else if (event.involves(&block, from.thread)) {
      local_stores.push_back(event.store);
    }
  }
  painter.paint(picture);

  const auto add_lanes = [&](const std::string& expression) {
    Json values = Json::array();
    for (const Lane& lane : lanes_of({Node::Kind::Block, 0, expression}))
      values.push_back(lane.is_known ? Json(lane.value) : Json());
    picture["variables"].push_back({{"name", expression}, {"values", values}});
  };
  const std::string wanted = report::read_text(arguments, "expression");
  for (const Variable* variable : from.locals()) {
    const Result<Value> value = attempt([&] { return from.value_of(*variable); });
    if (!value || !value->address || value->plain().is_aggregate() || has_elements(*value))
      continue;
    const auto sets_it = [&](const Store* store) {
      return exec::kLocalWindow + store->addresses[from.thread] == *value->address;
    };
    if (!variable->is_parameter && variable->name != wanted &&
        std::ranges::any_of(local_stores, sets_it))
      add_lanes(variable->name);
  }
  try {
    if (!wanted.empty()) add_lanes(wanted);
  } catch (const Error& error) {
    picture["problem"] = error.message;
  }
  return picture;
}

}  // namespace warplab::debug
