#include "teach/serve/storage.h"

#include <algorithm>

#include "report/json_fields.h"
#include "storage/cache.h"
#include "support/language.h"
#include "teach/safe_files.h"
#include "toolchain/installation.h"

namespace warplab::teach {
namespace {

constexpr u64 kItemVersion = 1;

bool is_item(const report::Json& value) { return value.is_string() || value.is_null(); }

}  // namespace

// Each item has a file of its own, so that two servers never undo each other's work.
std::expected<std::string, Refusal> exchange_items(std::string_view changes) {
  using report::Json;
  const Json changed = Json::parse(changes, nullptr, false);
  if (!changed.is_object() || !std::all_of(changed.begin(), changed.end(), is_item)) {
    return std::unexpected(
        Refusal{400, "malformed",
                tr("expected an object of texts and nulls", "应为由文本和 null 组成的对象")});
  }
  const Path folder = toolchain::user_data_folder() / "course";
  for (const auto& [key, value] : changed.items()) {
    const Json item{{"version", kItemVersion}, {"key", key}, {"value", value}};
    const Result<> stored = replace_file(folder / (digest({key}) + ".json"), item.dump());
    if (!stored) return std::unexpected(Refusal{500, "failed", stored.error().message});
  }
  Json all = Json::object();
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator(folder, no_folder)) {
    const Json item = Json::parse(read_file(file).value_or(""), nullptr, false);
    if (report::read_count(item, "version") == kItemVersion && item.contains("value") &&
        is_item(item["value"]))
      all[report::read_text(item, "key")] = item["value"];
  }
  return all.dump();
}

}  // namespace warplab::teach
