#include "teach/toml_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "report/finding.h"
#include "report/source_file.h"
#include "support/language.h"
#include "teach/budgets.h"
#include "teach/reasons.h"

namespace warplab::teach::fields {
namespace {

constexpr u32 kSetVersion = 1;

// Unwinds the reader, as toml++'s own errors do.
struct Mistake {
  u32 line;
  std::string message;
};

void check_version(const toml::table& document) {
  const toml::node* version = document.get("version");
  if (version == nullptr) {
    refuse(document,
           tr("it must start with `version = {}`", "文件必须以 `version = {}` 开头", kSetVersion));
  }
  if (count_of(*version, 1) > kSetVersion) {
    refuse(*version, tr("this format needs a newer warplab", "这个格式需要更新版本的 warplab"));
  }
}

}  // namespace

Result<> read_toml(const Path& file, const std::function<void(const toml::table&)>& read) {
  const Result<std::string> bytes = read_file(file);
  if (!bytes) return std::unexpected(bytes.error());
  try {
    const toml::table document = toml::parse(report::decode_source(*bytes));
    check_version(document);
    read(document);
  } catch (const toml::parse_error& error) {
    return failure(
        fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  } catch (const Mistake& mistake) {
    return failure(fmt::format("{}:{}: {}", file.string(), mistake.line, mistake.message));
  }
  return {};
}

void refuse(const toml::node& node, std::string message) {
  throw Mistake{node.source().begin.line, std::move(message)};
}

void refuse_key(const toml::node& node, std::string_view key, std::string_view known) {
  refuse(node,
         tr("unknown key '{}'; expected one of: {}", "未知的键“{}”；可用的键有：{}", key, known));
}

const toml::table& table_of(const toml::node& node) {
  if (!node.is_table()) refuse(node, tr("expected a table", "这里应为表"));
  return *node.as_table();
}

const toml::array& list_of(const toml::node& node) {
  if (!node.is_array()) refuse(node, tr("expected a list", "这里应为列表"));
  return *node.as_array();
}

std::string string_of(const toml::node& node) {
  if (!node.is_string()) refuse(node, tr("expected text in quotes", "这里应为带引号的文本"));
  std::string text = **node.as_string();
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

std::string choice_of(const toml::node& node, const Strings& choices) {
  std::string chosen = string_of(node);
  if (std::ranges::find(choices, chosen) != choices.end()) return chosen;
  refuse(node,
         tr("expected one of: {}", "应为以下之一：{}", fmt::to_string(fmt::join(choices, ", "))));
}

u32 count_of(const toml::node& node, u32 least) {
  constexpr u32 kMost = std::numeric_limits<u32>::max();
  const i64 count = node.value_exact<i64>().value_or(-1);
  if (count < least || count > kMost) {
    refuse(node,
           tr("expected a whole number from {} to {}", "应为 {} 到 {} 之间的整数", least, kMost));
  }
  return static_cast<u32>(count);
}

Strings reasons_for(const Exercise& exercise) {
  Strings reasons(reason::kExpectable.begin(), reason::kExpectable.end());
  for (const report::FindingKind kind : report::all_finding_kinds())
    reasons.emplace_back(report::name_of(kind));
  std::vector<Budget> budgets = exercise.budgets;
  add_budgets_near({}, exercise.near_solution, budgets);
  for (const Budget& budget : budgets) reasons.push_back(reason::kOverBudget + budget.name);
  return reasons;
}

std::string outcome_of(const toml::node& node, const Exercise& exercise) {
  Strings outcomes = reasons_for(exercise);
  outcomes.emplace(outcomes.begin(), reason::kPassed);
  return choice_of(node, outcomes);
}

}  // namespace warplab::teach::fields
