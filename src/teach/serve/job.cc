#include "teach/serve/job.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gpu/catalogue.h"

namespace warplab::teach {

Result<Job> Job::parse(std::string_view json) {
  // Nothing is nested, so a request cannot exhaust the stack by its depth.
  const auto shallow = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    return depth <= 1;
  };
  const auto object = nlohmann::json::parse(json, shallow, /*allow_exceptions=*/false);
  const auto is_text = [](const nlohmann::json& field) { return field.is_string(); };
  if (!object.is_object() || !object.contains("source") ||
      !std::all_of(object.begin(), object.end(), is_text)) {
    return failure(tr("expected a JSON object of strings, with \"source\" among them",
                      "应为一个 JSON 对象，各字段均为字符串，且包含 \"source\""));
  }
  Job job{.command = object.value("command", ""),
          .source = object.value("source", ""),
          .arguments = split(object.value("arguments", ""), " \t\n"),
          .input = object.value("input", ""),
          .gpu = object.value("gpu", ""),
          .language = object.value("lang", "") == "zh" ? Language::Chinese : Language::English};
  job.name = object.value(job.grades() ? "exercise" : "example", "");

  if (!job.grades() && job.command != "run" && job.command != "check" && job.command != "profile") {
    return failure(tr("\"command\" must be run, check, profile or grade",
                      "\"command\" 必须是 run、check、profile 或 grade"));
  }
  if (const auto card = gpu::find_gpu(job.gpu); !job.gpu.empty() && !card) {
    return std::unexpected(card.error());
  }
  return job;
}

}  // namespace warplab::teach
