#include "report/record.h"

#include "report/finding_json.h"
#include "report/json_fields.h"
#include "report/printable.h"
#include "report/render/paint.h"
#include "support/language.h"

namespace warplab::report {
namespace {

Json as_json(const Message& message) {
  Json object{{"type", "message"}, {"severity", name_of(message.severity)}};
  write_place(object, message.where);
  object["message"] = message.text;
  if (message.is_passing) object["passing"] = true;
  return object;
}

Json as_json(const Finding& finding) {
  Json object = finding_json(finding);
  object["type"] = "finding";
  return object;
}

Json as_json(const Unsupported& unsupported) {
  Json object{{"type", "unsupported"}};
  write_place(object, unsupported.where);
  object["message"] = unsupported.text;
  return object;
}

Json as_json(const Launch& launch) {
  return {{"type", "launch"},
          {"kernel", launch.kernel},
          {"grid", extent_json(launch.grid)},
          {"block", extent_json(launch.block)}};
}

Json as_json(const Progress& progress) {
  return {{"type", "progress"},
          {"kernel", progress.kernel},
          {"done", progress.done},
          {"total", progress.total}};
}

Severity read_severity(const Json& object) {
  const std::string name = read_text(object, "severity");
  if (name == name_of(Severity::Error)) return Severity::Error;
  return name == name_of(Severity::Warning) ? Severity::Warning : Severity::Note;
}

std::string label_of(Severity severity, bool colour) {
  if (severity == Severity::Error) return painted(tr("error", "错误"), Paint::Red, colour);
  if (severity == Severity::Warning) return painted(tr("warning", "警告"), Paint::Magenta, colour);
  return painted(tr("note", "提示"), Paint::Cyan, colour);
}

}  // namespace

std::string_view name_of(Severity severity) {
  if (severity == Severity::Error) return "error";
  return severity == Severity::Warning ? "warning" : "note";
}

std::string encode(const Record& record) {
  return to_line(std::visit([](const auto& body) { return as_json(body); }, record));
}

std::optional<Record> decode(std::string_view line) {
  const Json object = Json::parse(line, nullptr, /*allow_exceptions=*/false);
  const std::string type = read_text(object, "type");
  if (type == "message") {
    return Message{read_severity(object), read_text(object, "message"), read_place(object),
                   object.contains("passing")};
  }
  if (type == "finding") return read_finding(object);
  if (type == "unsupported") return Unsupported{read_text(object, "message"), read_place(object)};
  if (type == "launch") {
    return Launch{read_text(object, "kernel"), read_extent(object, "grid"),
                  read_extent(object, "block")};
  }
  if (type == "progress") {
    return Progress{read_text(object, "kernel"), read_count(object, "done"),
                    read_count(object, "total")};
  }
  return std::nullopt;
}

std::optional<Message> message_in(const Record& record) {
  if (const auto* message = std::get_if<Message>(&record)) return *message;
  const auto* unsupported = std::get_if<Unsupported>(&record);
  if (unsupported == nullptr) return std::nullopt;
  return Message{Severity::Error, unsupported->text, unsupported->where};
}

std::string to_text(const Message& message, bool colour) {
  std::string place;
  if (message.where && message.where->line != 0) {
    place = fmt::format("{}:{}: ", on_one_line(message.where->file), message.where->line);
  }
  return fmt::format("warplab: {}{}: {}\n", place, label_of(message.severity, colour),
                     printable(message.text));
}

}  // namespace warplab::report
