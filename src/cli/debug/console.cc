// The terminal debugger: gdb's words, turned into the protocol's requests.
#include <unistd.h>

#include <iostream>

#include "cli/debug/marks.h"
#include "cli/session.h"
#include "cli/suggestion.h"
#include "report/printable.h"
#include "report/source_file.h"
#include "support/attempt.h"

namespace warplab::cli {
namespace {

using report::read_count;
using report::read_text;

void say(const std::string& text) { fmt::print("{}\n", report::printable(text)); }

// The first word, and the rest.
std::pair<std::string, std::string> first_word(std::string_view line) {
  line = trimmed(line, " \t\r");
  const std::string_view word = line.substr(0, line.find_first_of(" \t/"));
  return {std::string(word), std::string(without_leading(line.substr(word.size()), " \t"))};
}

std::string help_text() {
  return tr(R"(break LINE | FILE:LINE | FUNCTION [if CONDITION]   stop there (b); tbreak, only once
watch EXPRESSION [if CONDITION]    stop when a kernel writes it
delete [N...], info breakpoints    remove breakpoints, or list them
catch findings | nan [off]         whether to stop at these too; both are on
order together | first | last      whether that warp runs ahead, so that a race shows
run, start, continue               run from the start, to a kernel's first line, or on (r, c)
next, step, finish                 step over calls, into them, or out of this one (n, s)
reverse-next, reverse-continue     go back a line, or to a breakpoint (rn, rc)
who EXPRESSION                     go back to the store that wrote it, in that thread
print[/x] EXPRESSION               a C expression, such as tile[31] or in[0]@8 (p)
display EXPRESSION, undisplay      print it at every stop, or no longer
whatis EXPRESSION                  its type
info locals, info threads          the variables here, or the warp's threads
warp [EXPRESSION], block [...]     it in every thread, with who is active, waiting or gone
thread X[,Y[,Z]]                   look at another thread of this block
backtrace, frame N, up, down [N]   the calls that led here (bt, f)
list [LINE], quit                  the source, or leave (l, q)
Host code is gdb's job: warplab run gdb -- PROGRAM)",
            R"(break 行号 | 文件:行号 | 函数 [if 条件]   在该处暂停（b）；tbreak 只暂停一次
watch 表达式 [if 条件]             核函数写它时暂停
delete [N...]、info breakpoints    删除或列出断点
catch findings | nan [off]         是否也在这些情况下暂停；默认都开启
order together | first | last      是否让第一个或最后一个线程束先行，使竞争显现
run、start、continue               从头运行、运行到核函数的第一行、继续运行（r、c）
next、step、finish                 单步跳过调用、进入调用、跳出当前函数（n、s）
reverse-next、reverse-continue     后退一行、后退到断点（rn、rc）
who 表达式                         回到写入它的那次存储和那个线程
print[/x] 表达式                   C 表达式，例如 tile[31] 或 in[0]@8（p）
display 表达式、undisplay          每次暂停时都打印它，或不再打印
whatis 表达式                      它的类型
info locals、info threads          此处的变量、线程束中的线程
warp [表达式]、block [...]         它在每个线程中的值，以及谁活跃、等待或已结束
thread X[,Y[,Z]]                   查看本线程块的另一个线程
backtrace、frame N、up、down [N]   到达此处的调用链（bt、f）
list [行号]、quit                  显示源代码、退出（l、q）
主机代码请用 gdb 调试：warplab run gdb -- 程序)");
}

class Console {
 public:
  Console(const ProgramOptions& options, const Arguments& arguments)
      : options_(options), arguments_(arguments), file_(arguments.words.front()) {}

  int run() {
    load();
    const bool is_typed = isatty(STDIN_FILENO) != 0;
    if (is_typed) say(tr("Type `help` for the commands.", "输入 `help` 查看命令。"));
    for (std::string line, repeatable; !quits_;) {
      if (is_typed) fmt::print("(warplab) ");
      std::fflush(stdout);
      if (!std::getline(std::cin, line)) break;
      if (is_typed && trimmed(line, " \t\r").empty()) line = repeatable;
      try {
        repeatable = execute(line) ? line : "";
      } catch (const Error& error) {
        std::fflush(stdout);
        Terminal().show({report::Severity::Error, error.message});
      }
    }
    return 0;
  }

 private:
  // Returns whether an empty line should do it again.
  bool execute(const std::string& line) {
    static const std::map<std::string, const char*> kMoves{{"continue", "continue"},
                                                           {"next", "next"},
                                                           {"step", "stepIn"},
                                                           {"finish", "stepOut"},
                                                           {"reverse-next", "stepBack"},
                                                           {"reverse-step", "stepBack"},
                                                           {"reverse-continue", "reverseContinue"}};
    using Action = void (Console::*)(const std::string&);
    static const std::map<std::string, Action> kActions{{"break", &Console::add_breakpoint<false>},
                                                        {"tbreak", &Console::add_breakpoint<true>},
                                                        {"display", &Console::display},
                                                        {"undisplay", &Console::undisplay},
                                                        {"whatis", &Console::print_type},
                                                        {"watch", &Console::add_watch},
                                                        {"delete", &Console::remove},
                                                        {"catch", &Console::set_filter},
                                                        {"order", &Console::set_order},
                                                        {"print", &Console::print},
                                                        {"info", &Console::inform},
                                                        {"list", &Console::list},
                                                        {"frame", &Console::choose_frame}};
    static const std::map<std::string, std::string> kShort{
        {"b", "break"},         {"c", "continue"},
        {"n", "next"},          {"s", "step"},
        {"fin", "finish"},      {"p", "print"},
        {"r", "run"},           {"q", "quit"},
        {"bt", "backtrace"},    {"where", "backtrace"},
        {"rn", "reverse-next"}, {"rs", "reverse-step"},
        {"d", "delete"},        {"i", "info"},
        {"l", "list"},          {"rc", "reverse-continue"},
        {"f", "frame"},         {"h", "help"},
        {"ptype", "whatis"},    {"tb", "tbreak"},
        {"exit", "quit"},       {"cont", "continue"}};
    auto [word, rest] = first_word(line);
    if (kShort.contains(word)) word = kShort.at(word);
    if (word.empty() || word.starts_with('#')) return false;
    if (kMoves.contains(word)) {
      move(kMoves.at(word), rest);
      return true;
    }
    if (kActions.contains(word)) {
      (this->*kActions.at(word))(rest);
    } else if (word == "run" || word == "start") {
      start(word == "start");
    } else if (word == "warp" || word == "block" || word == "who" || word == "thread") {
      const Json answer = evaluate("--" + word + ' ' + rest);
      say(answer["result"]);
      if (answer.value("moves", false)) show_stop();
    } else if (word == "backtrace") {
      for (std::size_t depth = 0; depth < stack().size(); ++depth) say(frame_text(depth));
    } else if (word == "up" || word == "down") {
      const u32 levels = rest.empty() ? 1 : number_in(rest);
      choose_frame(std::to_string(word == "up" ? depth_ + levels : depth_ - levels));
    } else if (word == "help") {
      say(help_text());
    } else if (!(quits_ = word == "quit")) {
      Strings names{"run", "start", "warp", "block", "who", "thread", "backtrace", "help", "quit"};
      for (const auto& [name, request] : kMoves) names.push_back(name);
      for (const auto& [name, action] : kActions) names.push_back(name);
      throw Error{with_suggestion(tr("unknown command '{}'", "未知的命令“{}”", word), word, names)};
    }
    return false;
  }

  // Leaves a new process waiting before its main().
  void load() {
    client_.reset();
    client_.emplace(options_, arguments_);
    client_->ask("initialize");
    client_->ask("launch", {{"order", order_}});
    has_run_ = false;
    frames_.clear();
    marks_.attach(*client_);
    client_->ask("setExceptionBreakpoints", {{"filters", filters_}});
  }

  void start(bool pauses) {
    if (has_run_) load();
    has_run_ = true;
    if (pauses) client_->ask("pause");
    client_->ask("configurationDone");
    show_stop();
  }

  void move(const char* request, const std::string& count) {
    if (!has_run_)
      throw Error{tr("the program is not running; type `run`", "程序没有在运行；请输入 `run`")};
    // As in gdb, these two go by the chosen frame.
    const bool leaves_inner =
        request == std::string_view("stepOut") || request == std::string_view("next");
    for (std::size_t inner = leaves_inner ? depth_ : 0; inner != 0; --inner) {
      client_->ask("stepOut", {{"threadId", 1}});
      if (!show_stop()) return;
    }
    for (u32 left = count.empty() ? 1 : number_in(count); left != 0; --left) {
      client_->ask(request, {{"threadId", 1}});
      if (!show_stop()) break;
    }
  }

  // False if the program has ended instead.
  bool show_stop() {
    const std::optional<Json> stop = client_->await_stop();
    const std::string function = frames_.empty() ? "" : read_text(frames_[0], "name");
    frames_.clear();
    depth_ = 0;
    if (!stop) {
      say(client_->status
              ? tr("The program ended with status {}.", "程序以状态 {} 结束。", *client_->status)
              : tr("The program was ended.", "程序已被终止。"));
      return false;
    }
    frames_ = client_->ask("stackTrace", {{"threadId", 1}})["stackFrames"].get<std::vector<Json>>();
    const std::string thread = client_->ask("threads")["threads"][0]["name"];
    if ((*stop)["reason"] == "exception") {
      const std::string details = client_->ask("exceptionInfo")["details"]["message"];
      say(std::string(without_trailing(details, "\n")));
    } else if (stop->contains("text")) {
      say((*stop)["text"]);
    }
    const std::string heading = marks_.note_stop(*stop);
    if (std::exchange(thread_, thread) != thread || (*stop)["reason"] != "step" ||
        frames_[0]["name"] != function)
      say(fmt::format("{}{}, {}", heading, frame_text(0).substr(4), thread));
    show_frames_line();
    for (const std::string& text : displayed_) {
      // As in gdb, one that means nothing here is passed over.
      if (const Result<std::string> shown = attempt([&] { return printed(text); })) say(*shown);
    }
    return true;
  }

  const std::vector<Json>& stack() const {
    if (!frames_.empty()) return frames_;
    throw Error{tr("the program has not stopped in a kernel; set a breakpoint and type `run`",
                   "程序没有停在核函数中；请先设置断点，再输入 `run`")};
  }

  std::string frame_text(std::size_t depth) const {
    const Json& frame = frames_[depth];
    const std::string text = fmt::format("#{:<2} {}", depth, read_text(frame, "name"));
    if (!frame.contains("source")) return text;
    return fmt::format("{} at {}:{}", text, read_text(frame["source"], "name"),
                       read_count(frame, "line"));
  }

  void show_frames_line() {
    const Json& frame = frames_[depth_];
    if (!frame.contains("source")) return;
    file_ = frame["source"]["path"];
    show_lines(frame["line"], frame["line"]);
    next_listed_ = std::max<u64>(read_count(frame, "line"), 6) - 5;
  }

  void show_lines(u64 first, u64 last) const {
    const Strings lines = report::source_lines(file_);
    for (u64 line = first; line <= std::min<u64>(last, lines.size()); ++line)
      say(fmt::format("{:<6}{}", line, lines[line - 1]));
  }

  void list(const std::string& line) {
    if (!line.empty()) next_listed_ = std::max(number_in(line), 6U) - 5;
    show_lines(next_listed_, next_listed_ + 9);
    next_listed_ += 10;
  }

  void choose_frame(const std::string& number) {
    const std::size_t depth = number.empty() ? depth_ : leading_number(number).value_or(~0U);
    if (depth >= stack().size()) throw Error{tr("there is no such frame", "没有这个栈帧")};
    say(frame_text(depth_ = depth));
    show_frames_line();
  }

  Json evaluate(const std::string& expression, const char* context = "repl", bool in_hex = false) {
    return client_->ask("evaluate", {{"expression", expression},
                                     {"frameId", stack()[depth_]["id"]},
                                     {"context", context},
                                     {"format", {{"hex", in_hex}}}});
  }

  std::string printed(const std::string& text) {
    const bool in_hex = text.starts_with("/x ");
    if (text.starts_with('/') && !in_hex) throw Error{tr("the only format is /x", "格式只能是 /x")};
    const std::string expression = text.substr(in_hex ? 3 : 0);
    // No word of a hover is taken for a command.
    const Json answer = evaluate(expression, "hover", in_hex);
    return fmt::format("{} = {}", expression, read_text(answer, "result"));
  }

  void print(const std::string& text) { say(printed(text)); }
  void print_type(const std::string& text) { say(read_text(evaluate(text, "hover"), "type")); }

  void display(const std::string& text) {
    if (!frames_.empty()) print(text);
    displayed_.push_back(text);
  }
  void undisplay(const std::string& text) {
    if (text.empty()) return displayed_.clear();
    if (std::erase(displayed_, text) == 0)
      throw Error{tr("{} is not being displayed", "{} 不在显示之列", text)};
  }

  void inform(const std::string& topic) {
    const auto is = [&](std::string_view name) {
      return !topic.empty() && name.starts_with(topic);
    };
    if (is("breakpoints") || is("watchpoints")) {
      for (const std::string& line : marks_.listed()) say(line);
    } else if (is("threads") || is("lanes")) {
      say(evaluate("--warp")["result"]);
    } else if (is("locals") || is("args")) {
      const Json scopes = client_->ask("scopes", {{"frameId", stack()[depth_]["id"]}})["scopes"];
      if (scopes.empty()) return;
      const Json locals = client_->ask("variables", scopes[0]);
      for (const Json& variable : locals["variables"])
        say(fmt::format("{} = {}", read_text(variable, "name"), read_text(variable, "value")));
    } else {
      throw Error{tr("info takes locals, threads or breakpoints",
                     "info 后面应为 locals、threads 或 breakpoints")};
    }
  }

  void set_filter(const std::string& text) {
    const auto [name, state] = first_word(text);
    if ((name != "findings" && name != "nan") ||
        (!state.empty() && state != "off" && state != "on"))
      throw Error{tr("catch takes findings or nan, and then perhaps off",
                     "catch 后面应为 findings 或 nan，可再加 off")};
    std::erase(filters_, name);
    if (state != "off") filters_.push_back(name);
    client_->ask("setExceptionBreakpoints", {{"filters", filters_}});
  }

  void set_order(const std::string& order) {
    if (order != "together" && order != "first" && order != "last")
      throw Error{
          tr("order takes together, first or last", "order 后面应为 together、first 或 last")};
    order_ = order;
    if (has_run_) return say(tr("That holds from the next `run`.", "从下一次 `run` 起生效。"));
    load();
  }

  template <bool kOnce>
  void add_breakpoint(const std::string& text) {
    say(marks_.add_breakpoint(text, file_,
                              frames_.empty() ? 0 : read_count(frames_[depth_], "line"), kOnce));
  }
  void add_watch(const std::string& text) { say(marks_.add_watch(text, stack()[depth_])); }
  void remove(const std::string& number) { marks_.remove(number); }

  const ProgramOptions& options_;
  const Arguments& arguments_;
  std::optional<Client> client_;
  Marks marks_;
  Strings filters_{"findings", "nan"};
  Strings displayed_;
  std::vector<Json> frames_;
  std::size_t depth_ = 0;
  std::string order_;
  std::string thread_;
  std::string file_;
  u64 next_listed_ = 1;
  bool has_run_ = false;
  bool quits_ = false;
};

}  // namespace

Result<int> debug_in_terminal(const ProgramOptions& options, const Arguments& arguments) {
  if (const Result<> sound = check_operands(arguments); !sound)
    return std::unexpected(sound.error());
  try {
    return Console(options, arguments).run();
  } catch (const Error& error) {
    return std::unexpected(error);
  }
}

}  // namespace warplab::cli
