#include "cli/debug/breakpoint_list.h"

#include "source/expression.h"
#include "storage/files.h"
#include "storage/text.h"
#include "support/language.h"

namespace warplab::cli {
namespace {

using report::read_count;
using report::read_text;

// A file that is not there is known by the end of its path, as in `break kernel.cuh:12`.
bool is_same_file(const std::string& asked, const std::string& compiled) {
  if (!is_file(asked)) return ('/' + compiled).ends_with('/' + asked) || asked == compiled;
  return real_path(asked) == real_path(compiled);
}

// `scale` names `ns::scale<float>`, and so do `ns::scale` and `scale<float>`.
bool names_function(std::string asked, std::string function) {
  if (!asked.contains("operator")) asked.resize(std::min(asked.find('('), asked.size()));
  asked = replace_all(asked, " ", "");
  function = replace_all(function, " ", "");
  std::string bare;
  int depth = 0;
  for (const char letter : function) {
    depth += letter == '<' ? 1 : 0;
    if (depth == 0) bare += letter;
    depth -= letter == '>' && depth != 0 ? 1 : 0;
  }
  return ("::" + function).ends_with("::" + asked) || ("::" + bare).ends_with("::" + asked);
}

}  // namespace

Json BreakpointList::set_lines(const Json& arguments) {
  const std::string file = read_text(arguments.value("source", Json::object()), "path");
  return replace("file " + file, arguments, file);
}

Json BreakpointList::replace(const std::string& key, const Json& arguments,
                             const std::string& file) {
  Json wanted = arguments.value("breakpoints", Json());
  if (wanted.is_null()) {
    for (const Json& line : arguments.value("lines", Json())) wanted.push_back({{"line", line}});
  }
  std::vector<Breakpoint> list;
  Json shown = Json::array();
  for (Json asked : wanted) {
    if (key.starts_with("file ")) asked["file"] = file;
    std::vector<Breakpoint>& old = lists_[key];
    const auto same = std::ranges::find(old, asked, &Breakpoint::asked);
    const Json id = same != old.end() ? std::exchange(*same, {}).shown["id"] : Json(++last_id_);
    place(list.emplace_back(Breakpoint{asked, {{"id", id}}}));
    shown.push_back(list.back().shown);
  }
  lists_[key] = std::move(list);
  return shown;
}

void BreakpointList::place(Breakpoint& breakpoint) const {
  const Json& asked = breakpoint.asked;
  const std::string condition(trimmed(read_text(asked, "condition"), " \t\r\n"));
  breakpoint.shown = {{"id", breakpoint.shown["id"]}};
  breakpoint.placed = {{"id", breakpoint.shown["id"]}, {"condition", condition}};
  std::string problem;
  if (asked.contains("file")) {
    problem = place_line(breakpoint);
  } else if (asked.contains("dataId")) {
    breakpoint.placed["dataId"] = read_text(asked, "dataId");
    if (!leading_number(read_text(asked, "dataId")))
      problem = tr("take the dataId from dataBreakpointInfo", "dataId 应取自 dataBreakpointInfo");
    if (read_text(asked, "accessType").starts_with("read"))
      problem = tr("only writes can be watched", "只能监视写入");
  } else {
    problem = place_function(breakpoint);
  }
  if (const auto parsed = source::parse_expression(condition); !parsed && !condition.empty())
    problem = tr("in the condition: {}", "条件有误：{}", parsed.error().message);
  if (!read_text(asked, "hitCondition").empty() || !read_text(asked, "logMessage").empty())
    problem = tr("hit counts and log messages are not supported", "不支持命中次数和日志断点");
  breakpoint.shown["verified"] = problem.empty();
  if (!problem.empty()) breakpoint.shown["message"] = problem;
}

std::string BreakpointList::place_line(Breakpoint& breakpoint) const {
  const std::string asked = read_text(breakpoint.asked, "file");
  const u64 line = read_count(breakpoint.asked, "line");
  breakpoint.shown["line"] = line;
  breakpoint.shown["source"] = {{"name", Path(asked).filename()}, {"path", asked}};
  if (!knows_code_) return is_file(asked) ? "" : tr("{}: no such file", "{}：没有这个文件", asked);
  const auto known = std::ranges::find_if(
      lines_, [&](const auto& entry) { return is_same_file(asked, entry.first); });
  if (known == lines_.end()) {
    if (is_file(asked)) breakpoint.shown["reason"] = "pending";
    return tr("no device code from {} has been loaded; host code is gdb's job",
              "尚未加载来自 {} 的设备代码；主机代码请用 gdb 调试", asked);
  }
  const auto& [file, lines] = *known;
  const auto holds_line = [&](const Function& function) {
    return function.file == file && function.first_line <= line && line <= function.last_line;
  };
  const auto next = lines.lower_bound(static_cast<u32>(line));
  if (next == lines.end() || (*next != line && std::ranges::none_of(functions_, holds_line))) {
    return tr("line {} is in no device function that the program has; host code is gdb's job",
              "第 {} 行不在程序的任何设备函数中；主机代码请用 gdb 调试", line);
  }
  breakpoint.shown["line"] = breakpoint.placed["line"] = *next;
  breakpoint.placed["file"] = file;
  return "";
}

std::string BreakpointList::place_function(Breakpoint& breakpoint) const {
  const std::string asked = read_text(breakpoint.asked, "name");
  for (const Function& function : functions_) {
    if (!names_function(asked, function.name)) continue;
    breakpoint.placed["functions"].push_back(function.name);
    breakpoint.shown["line"] = function.entry_line;
    breakpoint.shown["source"] = {{"path", function.file}};
  }
  if (!knows_code_ || breakpoint.placed.contains("functions")) return "";
  if (more_may_come_) breakpoint.shown["reason"] = "pending";
  return tr("no device function is named {}; host code is gdb's job",
            "没有名为 {} 的设备函数；主机代码请用 gdb 调试", asked);
}

std::vector<Json> BreakpointList::add_code(const Json& functions) {
  knows_code_ = true;
  for (const Json& given : functions) {
    Function function{given["name"], given["file"], given["line"], 0, given["lines"][0][1]};
    for (const Json& place : given["lines"]) {
      lines_[place[0]].insert(place[1].get<u32>());
      if (place[0] == function.file)
        function.last_line = std::max<u32>(function.last_line, place[1]);
    }
    functions_.push_back(std::move(function));
  }
  std::vector<Json> changed;
  for (auto& [key, list] : lists_) {
    for (Breakpoint& breakpoint : list) {
      const Json before = breakpoint.shown;
      place(breakpoint);
      if (breakpoint.shown != before) changed.push_back(breakpoint.shown);
    }
  }
  return changed;
}

Json BreakpointList::placed() const {
  Json all = Json::array();
  for (const auto& [key, list] : lists_) {
    for (const Breakpoint& breakpoint : list) {
      if (breakpoint.shown["verified"]) all.push_back(breakpoint.placed);
    }
  }
  return all;
}

}  // namespace warplab::cli
