// What `evaluate` takes besides C: `warp`, `block`, `who` and `thread`.
#include <fmt/format.h>

#include "debug/session/inspector.h"
#include "debug/values/display.h"
#include "report/finding.h"
#include "report/focus.h"
#include "support/language.h"
#include "support/text.h"

namespace warplab::debug {

std::optional<Json> Inspector::run_command(const std::string& text, u64 frame, bool may_move) {
  std::string_view line = trimmed(text, " \t\r\n");
  // With it, the word is a command even where a variable has that name.
  const bool is_forced = line.starts_with('-') && line.substr(1).starts_with('-');
  line.remove_prefix(is_forced ? 2 : 0);
  const std::string word(line.substr(0, line.find(' ')));
  const std::string rest(without_leading(line.substr(word.size()), " "));
  if (word != "warp" && word != "block" && word != "who" && word != "thread") return std::nullopt;
  if (!is_forced && source::parse_expression(text) && viewpoint_of(frame).find(word))
    return std::nullopt;
  if (word == "warp" || word == "block")
    return show_lanes({word == "warp" ? Node::Kind::Warp : Node::Kind::Block, frame, rest},
                      may_move);
  if (!may_move) {
    throw Error{tr("`{}` goes to another thread, so type it in the console",
                   "`{}` 会切换到另一个线程，请在控制台中输入", word)};
  }
  const std::string answer = word == "who" ? go_to_writer(rest, frame) : go_to_thread(rest);
  return Json{{"result", answer}, {"variablesReference", 0}, {"moves", moved.has_value()}};
}

std::vector<Inspector::Lane> Inspector::lanes_of(const Node& node) {
  const Viewpoint own = viewpoint_of(node.frame);
  std::optional<source::Expression> expression;
  if (!node.path.empty()) expression = parsed(node.path);
  const unsigned width = node.kind == Node::Kind::Warp ? exec::kWarpSize : exec::kMaxThreads;
  const unsigned first = own.thread / width * width;
  std::vector<Lane> lanes;
  std::optional<Error> own_error;
  bool any_has_value = false;
  for (unsigned thread = first; thread < std::min(first + width, own.block.threads()); ++thread) {
    const ThreadState state = moment_.state_of(thread);
    const std::vector<SourceFrame> frames = source_frames(moment_.stack_of(thread));
    Lane& lane = lanes.emplace_back(Lane{thread, tr("gone", "已结束")});
    if (state == ThreadState::Gone) continue;
    const u32 line = frames.empty() ? 0 : frames[0].where.line;
    lane.state = state == ThreadState::Active
                     ? tr("active", "活跃")
                     : tr("waiting after line {}", "等待中，停在第 {} 行之后", line);
    if (!expression || frames.empty()) continue;
    // Its own call of the same function, if it is in one.
    auto frame = std::ranges::find(frames, own.at.scope->body,
                                   [](const SourceFrame& each) { return each.scope->body; });
    Viewpoint from{symbols_, own.block, thread, frame != frames.end() ? *frame : frames[0],
                   &moment_};
    if (thread == own.thread) from.at = own.at;
    try {
      const Value value = debug::evaluate(*expression, from);
      lane.value = text_of(value, from);
      lane.is_known = !from.is_unset(value);
      any_has_value = true;
    } catch (const Error& error) {
      lane.value = tr("<no value>", "<没有值>");
      if (thread == own.thread) own_error = error;
    }
  }
  if (own_error && !any_has_value) throw *own_error;
  return lanes;
}

Json Inspector::lane_variables(const Node& node) {
  Json list = Json::array();
  for (const Lane& lane : lanes_of(node)) {
    const Dim3 position = event_.block->launch->config.block.position(lane.thread);
    list.push_back({{"name", tr("thread {}", "线程 {}", report::position_text(position))},
                    {"value", lane.value.empty() ? lane.state
                                                 : fmt::format("{} ({})", lane.value, lane.state)},
                    {"variablesReference", 0}});
  }
  return {{"variables", list}};
}

Json Inspector::show_lanes(const Node& node, bool as_table) {
  const std::vector<Lane> lanes = lanes_of(node);
  const Dim3 shape = event_.block->launch->config.block;
  const auto name = [&](const Lane& lane) {
    return shape.volume() == shape.x ? std::to_string(lane.thread)
                                     : report::position_text(shape.position(lane.thread));
  };
  const int width = shape.volume() == shape.x ? 9 : 23;
  std::string text;
  for (auto lane = lanes.begin(); lane != lanes.end();) {
    if (!as_table) {
      text += (text.empty() ? "" : ", ") + (lane->value.empty() ? lane->state : lane->value);
      ++lane;
      continue;
    }
    const auto end = std::find_if(lane, lanes.end(), [&](const Lane& other) {
      return other.state != lane->state || other.value != lane->value;
    });
    const std::string threads = end == lane + 1 ? name(*lane) : name(*lane) + '-' + name(end[-1]);
    const std::string row =
        fmt::format("{:>{}}  {:<24}{}", threads, width, lane->state, lane->value);
    text += '\n' + std::string(without_trailing(row, " "));
    lane = end;
  }
  const std::string heading =
      fmt::format("{:>{}}  {:<24}{}", tr("thread", "线程"), width, tr("state", "状态"), node.path);
  return {
      {"result", as_table ? std::string(without_trailing(heading, " ")) + text : '{' + text + '}'},
      {"variablesReference", add(node)}};
}

std::string Inspector::go_to_writer(const std::string& expression, u64 frame) {
  const Viewpoint from = viewpoint_of(frame);
  const Cell cell = watchable(expression, debug::evaluate(parsed(expression), from), from).cell;
  const std::optional<u64> number = navigator_.find_writer(cell);
  const auto mapping = from.block.launch->memory->find(cell.address);
  const std::string caveat = cell.space == Space::Global && mapping && mapping->host_visible
                                 ? tr("; the host can write this memory too, unseen",
                                      "；主机也能写这块内存，而调试器看不到")
                                 : "";
  if (!number) {
    const bool is_whole = cell.block ? cell.block->first_event >= history_.begin()
                                     : history_.is_whole() || history_.birth_of(cell.address);
    if (is_whole) return tr("nothing has written {}{}", "还没有谁写过 {}{}", expression, caveat);
    throw Error{
        tr("no store to {} is in the history, which keeps {} MiB and passes over large launches; "
           "start again, and watch it",
           "历史记录（最多 {1} MiB，且不含大型启动）中没有对 {0} 的写入；请重新运行并监视它",
           expression, History::kMostBytes >> 20)};
  }
  const Event& store = history_[*number];
  if (store.block == nullptr) {
    const SourceLine& where = store.alarm->where;
    return tr("{} was written by {}{}{}", "{} 由 {}{} 写入{}", expression, store.alarm->name,
              where.line != 0 ? fmt::format(" ({}:{})", where.file, where.line) : "", caveat);
  }
  const ThreadSet writers = writers_of(store, cell);
  const unsigned thread = writers.last();
  navigator_.land_on(*number, thread);
  const Stack stack = Moment(history_, navigator_.position()).stack_of(thread);
  moved = Halt{"goto"};
  return tr("{} was written by block {}, thread {} of {}, at line {}{}",
            "{0} 由 {3} 的线程块 {1}、线程 {2} 在第 {4} 行写入{5}", expression,
            report::position_text(store.block->index),
            report::position_text(store.block->launch->config.block.position(thread)),
            store.block->launch->name, stack.empty() ? 0 : stack.back().point->where.line,
            among(writers) + caveat);
}

std::string Inspector::go_to_thread(const std::string& position) {
  if (position.empty()) return name_of(navigator_.focus());
  const Dim3 shape = viewpoint_of(0).block.launch->config.block;
  std::string digits = position;
  std::erase_if(digits, [](char letter) { return std::string_view("() ").contains(letter); });
  const std::optional<report::GridThread> wanted = report::GridThread::parse("0:" + digits);
  if (!wanted || wanted->thread.x >= shape.x || wanted->thread.y >= shape.y ||
      wanted->thread.z >= shape.z) {
    throw Error{
        tr("expected x[,y[,z]] within a block of {}; a breakpoint's condition picks another block",
           "应为 x[,y[,z]]，且不超出线程块的大小 {}；要看其他线程块，请给断点加条件",
           report::position_text(shape))};
  }
  navigator_.set_focus(static_cast<unsigned>(shape.index_of(wanted->thread)));
  moved = Halt{"goto"};
  return name_of(navigator_.focus());
}

}  // namespace warplab::debug
