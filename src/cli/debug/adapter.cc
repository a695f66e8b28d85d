#include "cli/debug/adapter.h"

#include <poll.h>
#include <wordexp.h>

#include "cli/session.h"
#include "support/language.h"

namespace warplab::cli {
namespace {

Json capabilities() {
  const auto filter = [](const char* name, const std::string& label) {
    return Json{{"filter", name}, {"label", label}, {"default", true}};
  };
  return {{"supportsConfigurationDoneRequest", true},
          {"supportsFunctionBreakpoints", true},
          {"supportsConditionalBreakpoints", true},
          {"supportsDataBreakpoints", true},
          {"supportsStepBack", true},
          {"supportsEvaluateForHovers", true},
          {"supportsExceptionInfoRequest", true},
          {"supportsValueFormattingOptions", true},
          {"supportsTerminateRequest", true},
          {"exceptionBreakpointFilters",
           {filter("findings", tr("Findings of warplab check", "warplab check 的检查结果")),
            filter("nan", tr("The first NaN", "第一个 NaN"))}}};
}

bool is_one_of(const std::string& word, std::initializer_list<const char*> words) {
  return std::ranges::count(words, word) != 0;
}

// A list of words, or one string that is split as a shell would.
Strings words_of(const Json& arguments, const char* field) {
  const Json given = arguments.value(field, Json());
  Strings words;
  wordexp_t split{};
  if (given.is_string() && wordexp(given.get<std::string>().c_str(), &split, WRDE_NOCMD) == 0) {
    words.assign(split.we_wordv, split.we_wordv + split.we_wordc);
    wordfree(&split);
  } else if (given.is_null() ||
             (given.is_array() && std::ranges::none_of(given, &Json::is_structured))) {
    for (const Json& word : given)
      words.push_back(word.is_string() ? word.get<std::string>() : word.dump());
  } else {
    throw Error{
        tr("launch: `{}` should be a list of strings", "launch：`{}` 应为字符串列表", field)};
  }
  return words;
}

void take_launch_fields(const Json& fields, ProgramOptions& options, Arguments& arguments) {
  const auto take_text = [&](const char* field, std::string& into) {
    const Json given = fields.value(field, Json());
    if (!given.is_null() && !given.is_string())
      throw Error{tr("launch: `{}` should be a string", "launch：`{}` 应为字符串", field)};
    if (!report::read_text(fields, field).empty()) into = given;
  };
  std::string program;
  take_text("program", program);
  take_text("gpu", options.settings.gpu);
  take_text("compiler", options.compiler);
  if (!program.empty()) arguments.words = {program};
  if (arguments.words.empty()) {
    throw Error{tr("launch needs `program`: a .cu file, or a built program",
                   "launch 需要 `program`：.cu 文件或已编译的程序")};
  }
  append(arguments.for_program, words_of(fields, "args"));
  const Strings flags = words_of(fields, "flags");
  for (std::span<const std::string> rest = flags; !rest.empty();) {
    const Result<std::size_t> taken = toolchain::take_flag(rest, arguments.flags);
    if (!taken) throw taken.error();
    if (*taken == 0 && rest[0].starts_with('-'))
      throw Error{tr("launch: unknown flag {}", "launch：未知的编译选项 {}", rest[0])};
    if (*taken == 0) arguments.words.push_back(rest[0]);
    rest = rest.subspan(std::max<std::size_t>(*taken, 1));
  }
}

}  // namespace

void Adapter::send_event(const char* name, Json body) {
  send_({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
}

void Adapter::respond(const Json& request, const Result<Json>& result) {
  Json response{{"type", "response"},
                {"request_seq", request["seq"]},
                {"success", result.has_value()},
                {"command", request["command"]}};
  if (result) {
    response["body"] = *result;
  } else {
    response["message"] = result.error().message;
    response["body"] = {{"error",
                         {{"id", 1},
                          {"format", result.error().message},
                          {"showUser", request["command"] == "launch"}}}};
  }
  send_(std::move(response));
}

void Adapter::take(Json request) {
  request["command"] = report::read_text(request, "command");
  if (!request["seq"].is_number()) request["seq"] = 0;
  if (!request["arguments"].is_object()) request["arguments"] = Json::object();
  // These must not wait for a program that may never answer.
  if (is_one_of(request["command"], {"disconnect", "terminate"})) {
    program_.reset();
    disconnected_ = request["command"] == "disconnect";
    if (disconnected_) end_session();
    respond(request, Json::object());
    return end_session();
  }
  requests_.push_back(std::move(request));
  work_through_requests();
}

void Adapter::work_through_requests() {
  while (!requests_.empty() && !awaits_program_) {
    const Json& request = requests_.front();
    try {
      const std::optional<Json> body = answer(request["command"], request);
      if ((awaits_program_ = !body)) return;
      respond(request, *body);
    } catch (const Error& error) {
      respond(request, std::unexpected(error));
    } catch (const Json::exception& error) {
      respond(request, failure(tr("the request's arguments are malformed: {}",
                                  "请求的参数格式有误：{}", error.what())));
    }
    if (request["command"] == "initialize") send_event("initialized");
    requests_.pop_front();
    let_run();
  }
}

std::optional<Json> Adapter::answer(const std::string& command, const Json& request) {
  const Json& arguments = request["arguments"];
  if (command == "initialize") return capabilities();
  if (command == "launch") {
    launch(request);
    // Once it has told of its code, breakpoints can be placed for certain.
    return program_->has_started() ? std::nullopt : std::optional(Json::object());
  }
  Json body = Json::object();
  if (command == "configurationDone") {
    configured_ = true;
  } else if (command == "setBreakpoints") {
    body["breakpoints"] = breakpoints_.set_lines(arguments);
  } else if (command == "setFunctionBreakpoints") {
    body["breakpoints"] = breakpoints_.replace("functions", arguments);
  } else if (command == "setDataBreakpoints") {
    body["breakpoints"] = breakpoints_.replace("data", arguments);
  } else if (command == "setExceptionBreakpoints") {
    const Json filters = arguments.value("filters", Json::array());
    stops_at_findings_ = std::ranges::count(filters, Json("findings")) != 0;
    stops_at_nan_ = std::ranges::count(filters, Json("nan")) != 0;
  } else {
    return answer_of_stop(command, request);
  }
  configure();
  return body;
}

std::optional<Json> Adapter::answer_of_stop(const std::string& command, const Json& request) {
  const bool moves = is_one_of(command, {"continue", "next", "stepIn", "stepOut", "stepBack",
                                         "reverseContinue", "finishLine"});
  if (!moves &&
      !is_one_of(command, {"threads", "pause", "stackTrace", "scopes", "variables", "evaluate",
                           "dataBreakpointInfo", "exceptionInfo", "picture"})) {
    throw Error{tr("the request '{}' is not supported", "不支持请求“{}”", command)};
  }
  const bool runs = program_ && program_->has_started();
  if (command == "threads" && !stopped_) {
    Json threads = Json::array();
    if (runs) threads.push_back({{"id", 1}, {"name", "GPU"}});
    return Json{{"threads", threads}};
  }
  if (!runs) throw Error{tr("the program is not running", "程序没有在运行")};
  if (!stopped_ && command != "pause") {
    throw Error{tr("the program is running; it can be looked at once it has stopped in a kernel",
                   "程序正在运行；等它在核函数中暂停后才能查看")};
  }
  program_->send(request);
  if (moves) stopped_ = false;
  if (command == "continue") return Json{{"allThreadsContinued", true}};
  return moves || command == "pause" ? std::optional(Json::object()) : std::nullopt;
}

void Adapter::launch(const Json& request) {
  if (has_launched_) throw Error{tr("a session launches only once", "一次会话只能启动一次程序")};
  ProgramOptions options = options_;
  Arguments arguments = arguments_;
  take_launch_fields(request["arguments"], options, arguments);
  stops_at_all_ = request["arguments"].value("noDebug", Json()) != true;
  order_ = report::read_text(request["arguments"], "order");
  if (!is_one_of(order_, {"", "together", "first", "last"})) {
    throw Error{tr("the order of warps is together, first or last, and not '{}'",
                   "线程束的顺序应为 together、first 或 last，而不是“{}”", order_)};
  }
  records_loads_ = request["arguments"].value("loads", Json()) == true;
  stops_on_entry_ = request["arguments"].value("stopOnEntry", Json()) == true;
  auto built = Debuggee::build(options, arguments, shares_terminal_,
                               [this](const char* category, const std::string& text) {
                                 send_event("output", {{"category", category}, {"output", text}});
                               });
  if (!built) throw built.error();
  if ((*built)->has_own_code()) {
    if (const Result<> started = (*built)->start(); !started) throw started.error();
  }
  if (arguments.words.size() == 1 && is_for_compiler(arguments.words[0]))
    breakpoints_.expect_one_unit();
  program_ = std::move(*built);
  has_launched_ = true;
}

void Adapter::configure() {
  if (!program_ || !program_->has_started()) return;
  program_->send({{"command", "configure"},
                  {"arguments",
                   {{"breakpoints", stops_at_all_ ? breakpoints_.placed() : Json::array()},
                    {"findings", stops_at_all_ && stops_at_findings_},
                    {"nan", stops_at_all_ && stops_at_nan_},
                    {"order", order_},
                    {"loads", records_loads_},
                    {"faults", stops_at_all_}}}});
}

void Adapter::let_run() {
  if (!configured_ || !program_) return;
  if (!program_->has_started()) {
    if (const Result<> started = program_->start(); !started) {
      send_event("output", {{"category", "console"}, {"output", started.error().message + '\n'}});
      return end_session();
    }
  }
  if (!std::exchange(held_, false)) return;
  configure();
  if (std::exchange(stops_on_entry_, false) && stops_at_all_)
    program_->send({{"command", "pause"}});
  program_->send({{"command", "go"}});
}

void Adapter::hear(const Json& message) {
  const std::string event = report::read_text(message, "event");
  const bool is_response = report::read_text(message, "type") == "response";
  if (event == "code") {
    held_ = true;
    if (message["body"]["hasVariables"] == false && !std::exchange(warned_of_variables_, true)) {
      send_event(
          "output",
          {{"category", "console"},
           {"output",
            report::to_text({report::Severity::Note,
                             tr("no device code so far was built with -G, so it names no variables",
                                "目前的设备代码都不是用 -G 编译的，因此没有变量的信息")})}});
    }
    for (const Json& changed : breakpoints_.add_code(message["body"]["functions"]))
      send_event("breakpoint", {{"reason", "changed"}, {"breakpoint", changed}});
  } else if (!event.empty()) {
    stopped_ |= event == "stopped";
    send_(message);
  }
  if (awaits_program_ &&
      (requests_.front()["command"] == "launch" ? event == "code" : is_response)) {
    if (message.contains("message")) {
      respond(requests_.front(), failure(message["message"]));
    } else {
      respond(requests_.front(), is_response ? message["body"] : Json::object());
    }
    requests_.pop_front();
    awaits_program_ = false;
  }
  let_run();
  work_through_requests();
}

void Adapter::attend(std::optional<int> other) {
  if (!program_ || !program_->has_started()) {
    constexpr int kMoment = 100;
    pollfd awaited{.fd = other.value_or(-1), .events = POLLIN};
    poll(&awaited, 1, kMoment);
    return;
  }
  for (const Json& message : program_->attend(other)) hear(message);
  if (!program_ || !program_->status) return;
  if (awaits_program_ && requests_.front()["command"] == "launch") {
    respond(requests_.front(), Json::object());
    requests_.pop_front();
    awaits_program_ = false;
  }
  send_event("exited", {{"exitCode", *program_->status}});
  end_session();
}

void Adapter::end_session() {
  program_.reset();
  stopped_ = awaits_program_ = false;
  if (has_launched_ && !std::exchange(terminated_, true)) send_event("terminated");
  work_through_requests();
}

}  // namespace warplab::cli
