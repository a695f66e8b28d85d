#include "debug/session/inspector.h"

#include "debug/values/display.h"
#include "report/finding.h"
#include "support/attempt.h"
#include "support/language.h"

namespace warplab::debug {
namespace {

using report::read_count;
using report::read_text;

// A frame's id is its depth plus 1, plus this for each thread before its own.
constexpr u64 kFramesPerThread = 100'000;
constexpr u64 kMostChildrenAtOnce = 4096;

Json frame_json(u64 id, const std::string& name, const SourceLine& where) {
  Json frame{{"id", id}, {"name", name}, {"line", where.line}, {"column", where.line != 0 ? 1 : 0}};
  if (where.line == 0) return frame;
  frame["source"] = {{"name", where.file.substr(where.file.rfind('/') + 1)}, {"path", where.file}};
  return frame;
}

}  // namespace

source::Expression parsed(const std::string& expression) {
  Result<source::Expression> result = source::parse_expression(expression);
  if (!result) throw result.error();
  return std::move(*result);
}

unsigned Inspector::thread_of(u64 id) const {
  const bool is_other = event_.block != nullptr && id - 2 < event_.block->threads();
  return is_other ? static_cast<unsigned>(id - 2) : navigator_.focus();
}

std::string Inspector::name_of(unsigned thread) const {
  if (event_.block == nullptr) return tr("the host", "主机");
  return tr("block {}, thread {}", "线程块 {}，线程 {}", report::position_text(event_.block->index),
            report::position_text(event_.block->launch->config.block.position(thread)));
}

// The focus, the rest of its warp, and one thread of each other warp.
Json Inspector::threads(const Json& /*arguments*/) {
  const unsigned focus = navigator_.focus();
  Json list = Json::array({{{"id", 1}, {"name", name_of(focus)}}});
  for (unsigned thread = 0; event_.block != nullptr && thread < event_.block->threads(); ++thread) {
    const bool is_listed = thread / exec::kWarpSize == focus / exec::kWarpSize
                               ? thread != focus
                               : thread % exec::kWarpSize == 0;
    if (is_listed && moment_.state_of(thread) != ThreadState::Gone)
      list.push_back({{"id", thread + 2}, {"name", name_of(thread)}});
  }
  return {{"threads", list}};
}

Json Inspector::stack_trace(const Json& arguments) {
  const u64 id = std::clamp<u64>(read_count(arguments, "threadId"), 1, exec::kMaxThreads + 1);
  const u64 first_id = (id - 1) * kFramesPerThread + 1;
  std::vector<Json> frames;
  if (event_.block != nullptr) {
    for (const SourceFrame& frame : source_frames(moment_.stack_of(thread_of(id))))
      frames.push_back(
          frame_json(first_id + frames.size(), frame.scope->body->function, frame.where));
  }
  if (frames.empty()) {
    frames.push_back(frame_json(first_id, event_.block ? event_.block->launch->name : name_of(0),
                                event_.alarm != nullptr ? event_.alarm->where : SourceLine{}));
  }
  auto wanted =
      std::span(frames).subspan(std::min<u64>(read_count(arguments, "startFrame"), frames.size()));
  if (const u64 levels = read_count(arguments, "levels"))
    wanted = wanted.first(std::min<u64>(levels, wanted.size()));
  return {{"stackFrames", std::vector(wanted.begin(), wanted.end())},
          {"totalFrames", frames.size()}};
}

Viewpoint Inspector::viewpoint_of(u64 frame) {
  if (event_.block == nullptr) {
    throw Error{tr("the program has stopped in host code, whose variables are gdb's to show",
                   "程序停在主机代码中，主机变量请用 gdb 查看")};
  }
  const u64 index = std::max<u64>(frame, 1) - 1;
  const unsigned thread = thread_of(index / kFramesPerThread + 1);
  const std::vector<SourceFrame> frames = source_frames(moment_.stack_of(thread));
  if (index % kFramesPerThread >= frames.size()) {
    throw Error{frames.empty() ? tr("the thread is at no line of the program's own source",
                                    "该线程不在程序自己的源代码中")
                               : tr("there is no frame {}", "没有编号为 {} 的栈帧", frame)};
  }
  return {symbols_, *event_.block, thread, frames[index % kFramesPerThread], &moment_};
}

u64 Inspector::add(Node node) {
  nodes_.push_back(std::move(node));
  return nodes_.size();
}

const Inspector::Node& Inspector::node_of(const Json& arguments) const {
  const u64 reference = read_count(arguments, "variablesReference");
  if (reference - 1 < nodes_.size()) return nodes_[reference - 1];
  throw Error{tr("there is no variablesReference {} at this stop",
                 "本次暂停中没有 variablesReference {}", reference)};
}

Json Inspector::scopes(const Json& arguments) {
  const u64 frame = read_count(arguments, "frameId");
  Json list = Json::array();
  if (event_.block == nullptr || moment_.stack_of(navigator_.focus()).empty())
    return {{"scopes", list}};
  const auto offer = [&](const std::string& name, Node::Kind kind) {
    list.push_back(
        {{"name", name}, {"variablesReference", add({kind, frame})}, {"expensive", false}});
  };
  const bool has_globals = !viewpoint_of(frame).at.scope->globals->variables.empty();
  offer(tr("Locals", "局部变量"), Node::Kind::Locals);
  list[0]["presentationHint"] = "locals";
  if (has_globals) offer(tr("Globals", "全局变量"), Node::Kind::Globals);
  offer(tr("Built-in", "内置变量"), Node::Kind::BuiltIn);
  offer(tr("Warp", "线程束"), Node::Kind::Warp);
  return {{"scopes", list}};
}

std::vector<Inspector::Child> Inspector::children_of(const Node& node, u64 first, u64 count) {
  const Viewpoint from = viewpoint_of(node.frame);
  std::vector<Child> children;
  const auto add_variable = [&](const Variable& variable) {
    children.push_back(
        {variable.name, variable.name, attempt([&] { return from.value_of(variable); })});
  };
  if (node.kind == Node::Kind::Locals) {
    for (const Variable* variable : from.locals()) add_variable(*variable);
  } else if (node.kind == Node::Kind::Globals) {
    for (const Variable& variable : from.at.scope->globals->variables) {
      add_variable(variable);
      // The host's are described too.
      if (!children.back().value) children.pop_back();
    }
  } else if (node.kind == Node::Kind::BuiltIn) {
    for (const char* name : kBuiltInNames) children.push_back({name, name, *from.find(name)});
  } else if (node.kind == Node::Kind::Value) {
    const u64 end = std::min(count_children(node.value, from), first + count);
    for (u64 index = first; index < end; ++index) {
      const std::string name = child_name(node.value, index);
      children.push_back({name, path_of_child(node.path, name),
                          attempt([&] { return child_of(node.value, index, from); })});
    }
  }
  return children;
}

Json Inspector::describe(const Node& node, const char* key, const Json& arguments) {
  const Viewpoint from = viewpoint_of(node.frame);
  const auto format = arguments.find("format");
  const bool in_hex =
      format != arguments.end() && format->is_object() && format->value("hex", false);
  Json json{{key, text_of(node.value, from, in_hex)}, {"type", node.value.type->name}};
  const u64 count = count_children(node.value, from);
  json["variablesReference"] = count != 0 ? add(node) : 0;
  if (count != 0 && has_elements(node.value))
    json["indexedVariables"] = std::min<u64>(count, std::numeric_limits<i32>::max());
  return json;
}

Json Inspector::variables(const Json& arguments) {
  const Node node = node_of(arguments);
  if (node.kind == Node::Kind::Warp || node.kind == Node::Kind::Block) return lane_variables(node);
  const bool is_indexed = node.kind == Node::Kind::Value && has_elements(node.value);
  Json list = Json::array();
  if (read_text(arguments, "filter") == (is_indexed ? "named" : "indexed"))
    return {{"variables", list}};
  const u64 count = read_count(arguments, "count");
  for (const Child& child :
       children_of(node, read_count(arguments, "start"),
                   count != 0 ? std::min<u64>(count, 1 << 16) : kMostChildrenAtOnce)) {
    Json json;
    try {
      if (!child.value) throw child.value.error();
      json =
          describe({Node::Kind::Value, node.frame, child.path, *child.value}, "value", arguments);
    } catch (const Error& error) {
      json = {{"value", '<' + error.message + '>'}, {"variablesReference", 0}};
    }
    json["name"] = child.name;
    json["evaluateName"] = child.path;
    list.push_back(std::move(json));
  }
  return {{"variables", list}};
}

Json Inspector::evaluate(const Json& arguments) {
  const std::string text = read_text(arguments, "expression");
  const std::string context = read_text(arguments, "context");
  const u64 frame = read_count(arguments, "frameId");
  // An editor evaluates its watches again at every stop.
  const bool may_move = context != "watch";
  if (const auto answer = context != "hover" ? run_command(text, frame, may_move) : std::nullopt)
    return *answer;
  const Value value = debug::evaluate(parsed(text), viewpoint_of(frame));
  return describe({Node::Kind::Value, frame, text, value}, "result", arguments);
}

Watchable Inspector::watchable(const std::string& name, const Value& value,
                               const Viewpoint& from) const {
  const exec::Place place = exec::locate(Space::Generic, value.address.value_or(0));
  if (place.space != Space::Local && from.room_at(value.address.value_or(0)) == 0) {
    throw Error{
        tr("{} is not in any memory that a kernel can write", "{} 不在核函数可写的内存中", name)};
  }
  return {name,
          value,
          {place.space, place.address, value.plain().size,
           place.space == Space::Global ? nullptr : from.block.shared_from_this(), from.thread,
           place.space == Space::Local && symbols_.copies_variables}};
}

Json Inspector::data_breakpoint_info(const Json& arguments) {
  try {
    std::string name = read_text(arguments, "name");
    u64 frame = read_count(arguments, "frameId");
    std::optional<Value> value;
    if (read_count(arguments, "variablesReference") != 0) {
      const Node& parent = node_of(arguments);
      frame = parent.frame;
      const u64 first = name.starts_with('[') ? std::strtoull(&name[1], nullptr, 10) : 0;
      for (const Child& child : children_of(parent, first, kMostChildrenAtOnce)) {
        if (child.name != name || !child.value) continue;
        name = child.path;
        value = *child.value;
        break;
      }
    }
    const Viewpoint from = viewpoint_of(frame);
    if (!value) value = debug::evaluate(parsed(name), from);
    return {{"dataId", breakpoints_.add_watchable(watchable(name, *value, from))},
            {"description", name},
            {"accessTypes", Json::array({"write"})},
            {"canPersist", false}};
  } catch (const Error& error) {
    return {{"dataId", nullptr}, {"description", error.message}};
  }
}

Json Inspector::exception_info(const Json& /*arguments*/) {
  if (event_.kind != Event::Kind::Alarm)
    throw Error{tr("nothing has gone wrong at this stop", "本次暂停不是由错误引起的")};
  const Alarm& alarm = *event_.alarm;
  return {{"exceptionId", alarm.name},
          {"description", alarm.text},
          {"breakMode", "always"},
          {"details", {{"message", alarm.details.empty() ? alarm.text : alarm.details}}}};
}

}  // namespace warplab::debug
