#include "debug/session/debugger.h"

#include <filesystem>

#include "report/render/finding_text.h"
#include "support/language.h"

namespace warplab::debug {
namespace {

using Move = Navigator::Move;

// Checking more would take seconds.
constexpr u64 kMostCheckedThreads = u64{1} << 20;
// See Host::can_wait.
constexpr u64 kMostBytesAhead = 8 << 20;

Json answer_to(const Json& request, Inspector& inspector) {
  static const std::map<std::string, Json (Inspector::*)(const Json&)> kQuestions{
      {"threads", &Inspector::threads},   {"stackTrace", &Inspector::stack_trace},
      {"scopes", &Inspector::scopes},     {"variables", &Inspector::variables},
      {"evaluate", &Inspector::evaluate}, {"dataBreakpointInfo", &Inspector::data_breakpoint_info},
      {"picture", &Inspector::picture},   {"exceptionInfo", &Inspector::exception_info}};
  Json response{
      {"type", "response"}, {"request_seq", request["seq"]}, {"command", request["command"]}};
  try {
    response["body"] = (inspector.*kQuestions.at(request["command"]))(request["arguments"]);
  } catch (const Error& error) {
    response["message"] = error.message;
  } catch (const std::exception& error) {
    response["message"] = error.what();
  }
  return response;
}

}  // namespace

Debugger::Debugger(Host& process)
    : host(process), symbols([this](const std::string& file) { return host.text_of(file); }) {}

void Debugger::send_event(const char* name, Json body) {
  host.send(report::to_line({{"type", "event"}, {"event", name}, {"body", std::move(body)}}));
}

void Debugger::say(const std::string& text) {
  send_event("output", {{"category", "console"}, {"output", text + '\n'}});
}

void Debugger::announce_code() {
  std::map<const Scope*, Json> functions;
  for (; announced_points_ < symbols.points.size(); ++announced_points_) {
    const Point& point = symbols.points[announced_points_];
    const Scope& body = *point.scope->body;
    // In a browser the file will be gone by the time that it is needed.
    symbols.code_of(point.where.file);
    Json& function = functions[&body];
    if (point.opens_function) {
      function = {
          {"name", body.function}, {"file", body.declared.file}, {"line", body.declared.line}};
    }
    if (point.opens_line) function["lines"].push_back({point.where.file, point.where.line});
  }
  Json list = Json::array();
  for (auto& [body, function] : functions) list.push_back(std::move(function));
  send_event("code", {{"functions", list}, {"hasVariables", symbols.has_variables}});
  for (Json message; report::read_text(message, "command") != "go";)
    take_notice(message = Json::parse(*host.receive(true)));
}

bool Debugger::take_notice(const Json& message) {
  const std::string command = report::read_text(message, "command");
  if (command == "configure") {
    const Json& settings = message["arguments"];
    breakpoints_.configure(settings);
    scout_code_.reset();
    order = report::read_text(settings, "order");
    records_loads = settings.value("loads", false);
  }
  if (command == "pause") navigator_.pause();
  return command == "configure" || command == "pause";
}

bool Debugger::listen() {
  bool any = false;
  while (const std::optional<std::string> line = host.receive(false))
    any |= take_notice(Json::parse(*line));
  return any;
}

bool Debugger::allows_scouting() const {
  return !halt_ && navigator_.runs_freely() && !breakpoints_.watches() && order != "first" &&
         order != "last";
}

std::shared_ptr<const ScoutCode> Debugger::scout_code() {
  if (!scout_code_ || scout_code_->seeks_nan != seeks_nan())
    scout_code_ = std::make_shared<ScoutCode>(symbols, breakpoints_.all(), seeks_nan());
  return scout_code_;
}

bool Debugger::hurries_through(const exec::LaunchConfig& config) {
  if (!breakpoints_.has_any_in_code() ||
      config.grid.volume() <= kMostCheckedThreads / config.block.volume()) {
    return false;
  }
  if (seeks_findings() && !std::exchange(has_hurried_, true)) {
    say(tr(
        "warplab: note: to reach a breakpoint sooner, launches of more than {} threads stop at "
        "faults but are not checked for races or unset values; without breakpoints, they are",
        "warplab: 提示：为了尽快到达断点，超过 {} 个线程的启动只在出错时暂停，不检查竞争和未赋值的"
        "值；去掉断点后才会检查",
        kMostCheckedThreads));
  }
  return true;
}

Alarm Debugger::alarm_of(const report::Finding& finding) {
  std::error_code unknown;
  std::vector<std::string> lines;
  const auto source = [&](const std::string& file) {
    return std::span(lines = host.text_of(file));
  };
  return {Alarm::Kind::Finding, std::string(report::name_of(finding.kind)), finding.message,
          report::to_text(finding, {source, std::filesystem::current_path(unknown)}),
          finding.where};
}

bool Debugger::raise(const std::shared_ptr<BlockRun>& block, Alarm alarm) {
  if (alarm.kind == Alarm::Kind::Nan) {
    has_met_nan_ = true;
  } else if (!alarming_lines_.insert({alarm.where.file, alarm.where.line}).second &&
             alarm.kind == Alarm::Kind::Finding) {
    return false;
  }
  catch_up(block != nullptr);
  history.add_alarm(block, std::move(alarm));
  catch_up(block != nullptr);
  return true;
}

bool Debugger::find_halt() {
  if (!halt_ && (halt_ = navigator_.advance())) {
    ++stops_;
    bytes_at_halt_ = history.bytes_so_far();
  }
  return halt_.has_value();
}

void Debugger::catch_up(bool is_in_kernel) {
  if (!halt_ && find_halt()) host.flush_output();
  if (!halt_) return;
  const bool runs_ahead =
      is_in_kernel && !host.can_wait() && history.bytes_so_far() - bytes_at_halt_ < kMostBytesAhead;
  if (!runs_ahead) return converse();
  history.go_to(history.end() - 1);
}

void Debugger::converse() {
  while (find_halt()) {
    if (!inspector_) stand();
    take(Json::parse(*host.receive(true)));
  }
}

void Debugger::stand() {
  history.go_to(navigator_.position());
  inspector_.emplace(symbols, history, breakpoints_, navigator_);
  Json body{{"reason", halt_->reason}, {"threadId", 1}, {"allThreadsStopped", true}};
  if (!halt_->text.empty()) body["description"] = body["text"] = halt_->text;
  if (!halt_->breakpoints.empty()) body["hitBreakpointIds"] = halt_->breakpoints;
  send_event("stopped", std::move(body));
}

void Debugger::take(const Json& request) {
  static const std::map<std::string, Move> kMoves{{"continue", Move::Continue},
                                                  {"next", Move::Over},
                                                  {"stepIn", Move::In},
                                                  {"stepOut", Move::Out},
                                                  {"finishLine", Move::ToLineEnd}};
  const std::string command = request["command"];
  // A pause may have crossed the stop on its way.
  if (command == "pause" || take_notice(request)) return;
  const auto move = kMoves.find(command);
  if (move == kMoves.end() && command != "stepBack" && command != "reverseContinue") {
    host.send(report::to_line(answer_to(request, *inspector_)));
    if (!inspector_->moved) return;
    halt_ = inspector_->moved;
  } else {
    navigator_.set_focus(
        inspector_->thread_of(report::read_count(request["arguments"], "threadId")));
    halt_.reset();
    if (move != kMoves.end()) {
      navigator_.aim(move->second);
    } else {
      halt_ = command == "stepBack" ? navigator_.step_back() : navigator_.continue_back();
    }
  }
  inspector_.reset();
}

}  // namespace warplab::debug
