#include "cli/debug/marks.h"

#include <set>

#include "support/language.h"

namespace warplab::cli {

u32 number_in(const std::string& text) {
  const auto number = leading_number(text);
  if (number && text.find_first_not_of("0123456789") == std::string::npos) return *number;
  throw Error{tr("expected a number, and not '{}'", "应为数字，而不是“{}”", text)};
}

std::string Marks::Mark::take_subject(const std::string& words) {
  const std::size_t at = find_word(words, "if");
  if (at != std::string::npos) asked["condition"] = words.substr(at + 2);
  return std::string(trimmed(words.substr(0, at), " \t"));
}

void Marks::attach(Client& client) {
  client_ = &client;
  // Their addresses were the last process's.
  std::erase_if(marks_, [](const Mark& mark) { return mark.watches(); });
  for (const Mark& mark : marks_) send_like(mark);
}

Json Marks::send_like(const Mark& model) {
  std::vector<Mark*> alike;
  Json asked = Json::array();
  for (Mark& mark : marks_) {
    if (mark.request != model.request || mark.file != model.file) continue;
    alike.push_back(&mark);
    asked.push_back(mark.asked);
  }
  const Json set = client_->ask(model.request.c_str(), {{"source", {{"path", model.file}}},
                                                        {"breakpoints", asked}})["breakpoints"];
  for (std::size_t index = 0; index < alike.size(); ++index) alike[index]->id = set[index]["id"];
  return set.empty() ? Json() : set.back();
}

Json Marks::add(Mark mark) {
  mark.number = last_number_ + 1;
  const Json answer = send_like(marks_.emplace_back(mark));
  if (answer["verified"] == true || report::read_text(answer, "reason") == "pending") {
    ++last_number_;
    return answer;
  }
  marks_.pop_back();
  send_like(mark);
  throw Error{answer["message"]};
}

std::string Marks::add_breakpoint(const std::string& text, const std::string& file,
                                  u64 current_line, bool once) {
  Mark mark{.request = "setFunctionBreakpoints",
            .text = (once ? "tbreak " : "break ") + text,
            .once = once};
  std::string place = mark.take_subject(text);
  if (place.empty()) place = std::to_string(current_line);
  const std::size_t digits = place.find_last_not_of("0123456789") + 1;
  if (digits < place.size() && (digits == 0 || place[digits - 1] == ':')) {
    mark.request = "setBreakpoints";
    mark.file = digits == 0 ? file : place.substr(0, digits - 1);
    if (is_file(mark.file)) mark.file = real_path(mark.file);
    mark.asked["line"] = number_in(place.substr(digits));
  } else {
    mark.asked["name"] = place;
  }
  const Json answer = add(mark);
  if (answer["verified"] == false) {
    return tr("Breakpoint {} is pending: {}", "断点 {} 待定：{}", last_number_,
              report::read_text(answer, "message"));
  }
  if (answer.contains("source")) {
    const Path found = report::read_text(answer["source"], "path");
    place = fmt::format("{}:{}", found.filename().string(), report::read_count(answer, "line"));
  }
  return tr("Breakpoint {} at {}", "断点 {}，位于 {}", last_number_, place);
}

std::string Marks::add_watch(const std::string& text, const Json& frame) {
  Mark mark{.request = "setDataBreakpoints", .text = "watch " + text};
  const std::string expression = mark.take_subject(text);
  const Json found =
      client_->ask("dataBreakpointInfo", {{"name", expression}, {"frameId", frame["id"]}});
  if (found["dataId"].is_null()) throw Error{found["description"]};
  mark.asked["dataId"] = found["dataId"];
  add(mark);
  return tr("Watchpoint {}: {}", "监视点 {}：{}", last_number_, expression);
}

void Marks::remove(const std::string& numbers) {
  std::set<u64> meant;
  for (const std::string& word : split(numbers, " ")) {
    if (word.empty()) continue;
    if (std::ranges::count(marks_, number_in(word), &Mark::number) == 0)
      throw Error{tr("there is no breakpoint {}", "没有断点 {}", word)};
    meant.insert(number_in(word));
  }
  const std::vector<Mark> before = marks_;
  std::erase_if(marks_,
                [&](const Mark& mark) { return meant.empty() || meant.contains(mark.number); });
  for (const Mark& mark : before) send_like(mark);
}

Strings Marks::listed() const {
  Strings lines;
  for (const Mark& mark : marks_) lines.push_back(fmt::format("{:<3}{}", mark.number, mark.text));
  return lines;
}

std::string Marks::note_stop(const Json& stop) {
  std::string heading;
  for (const Mark& mark : std::vector(marks_)) {
    if (std::ranges::count(stop.value("hitBreakpointIds", Json::array()), Json(mark.id)) == 0)
      continue;
    if (mark.once) remove(std::to_string(mark.number));
    if (!heading.empty()) continue;
    heading = mark.watches() ? tr("Watchpoint {}, ", "监视点 {}，", mark.number)
                             : tr("Breakpoint {}, ", "断点 {}，", mark.number);
  }
  return heading;
}

}  // namespace warplab::cli
