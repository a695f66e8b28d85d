#include "cli/json_report.h"

#include <fmt/core.h>

#include "report/json_fields.h"

namespace warplab::cli {
namespace {

using report::Json;

void add_item(std::string& list, std::string_view json) {
  list += fmt::format("{}\n  {}", list.empty() ? "" : ",", json);
}

}  // namespace

JsonReport::JsonReport(OutputFile file, std::string_view command, std::string_view gpu)
    : file_(std::move(file)), command_(command), gpu_(gpu) {}

void JsonReport::write_heading() {
  file_->write(fmt::format("{{\"schema\": {}, \"command\": {}, \"gpu\": {},\n \"launches\": [",
                           schema_, report::to_line(command_), report::to_line(gpu_)));
}

void JsonReport::add_launch(const report::Launch& launch) {
  add_launch(report::to_line({{"kernel", launch.kernel},
                              {"grid", report::extent_json(launch.grid)},
                              {"block", report::extent_json(launch.block)}}));
}

void JsonReport::add_launch(std::string_view json) {
  if (!file_) return;
  if (!has_launches_) write_heading();
  file_->write(fmt::format("{}\n  {}", has_launches_ ? "," : "", json));
  has_launches_ = true;
}

void JsonReport::add_finding(std::string_view json) {
  if (file_) add_item(findings_, json);
}

void JsonReport::add_message(const report::Message& message) {
  if (!file_) return;
  Json object{{"severity", report::name_of(message.severity)}};
  report::write_place(object, message.where);
  object["message"] = message.text;
  add_item(messages_, report::to_line(object));
}

void JsonReport::set_field(const std::string& name, std::string json) {
  fields_[name] = std::move(json);
}

Result<> JsonReport::finish(int exit_status, const std::optional<report::Shortfall>& shortfall) {
  if (!file_) return {};
  if (!has_launches_) write_heading();
  set_field("complete", shortfall ? "false" : "true");
  if (shortfall) {
    Json why{{"reason", shortfall->reason}, {"message", shortfall->text}};
    if (!shortfall->kernel.empty()) why["kernel"] = shortfall->kernel;
    if (shortfall->launch != 0) why["launch"] = shortfall->launch;
    set_field("incomplete", report::to_line(why));
  }
  file_->write(
      fmt::format("],\n \"findings\": [{}],\n \"messages\": [{}],\n", findings_, messages_));
  for (const auto& [name, json] : fields_) {
    file_->write(fmt::format(" {}: {},\n", report::to_line(name), json));
  }
  file_->write(fmt::format(" \"exit_status\": {}}}\n", exit_status));
  return file_->close();
}

}  // namespace warplab::cli
