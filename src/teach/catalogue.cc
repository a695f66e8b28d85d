#include "teach/catalogue.h"

#define TOML_ENABLE_FORMATTERS 0
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/catalogue.h"
#include "report/finding.h"
#include "report/source_file.h"
#include "support/language.h"
#include "teach/budgets.h"
#include "teach/builder.h"
#include "teach/reasons.h"
#include "toolchain/installation.h"

namespace warplab::teach {
namespace {

constexpr i64 kCatalogueVersion = 1;

// Unwinds the reader, as toml++'s own errors do.
struct Mistake {
  u32 line;
  std::string message;
};

[[noreturn]] void refuse(const toml::node& node, std::string message) {
  throw Mistake{node.source().begin.line, std::move(message)};
}

[[noreturn]] void refuse_key(const toml::node& node, std::string_view key, std::string_view known) {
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

double amount_of(const toml::node& node) {
  const double amount = node.is_number() ? node.value_or(-1.0) : -1;
  if (!std::isfinite(amount) || amount < 0) {
    refuse(node, tr("expected a number that is not negative", "这里应为非负数"));
  }
  return amount;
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

// For a table whose keys each name one member.
template <class Member, class Read>
void read_members(const toml::node& node, const std::map<std::string_view, Member*>& members,
                  Read read) {
  for (const auto& [key, value] : table_of(node)) {
    const auto member = members.find(key.str());
    if (member == members.end()) {
      Strings known;
      for (const auto& entry : members) known.emplace_back(entry.first);
      refuse_key(value, key.str(), fmt::to_string(fmt::join(known, ", ")));
    }
    *member->second = read(value);
  }
}

Text text_of(const toml::node& node) {
  if (!node.is_table()) return {string_of(node)};
  Text text;
  read_members<std::string>(node, {{"en", &text.english}, {"zh", &text.chinese}}, string_of);
  return text;
}

Points points_of(const toml::node& node) {
  if (!node.is_table()) return {.efficiency = amount_of(node)};
  Points points{.efficiency = 0};
  read_members<double>(
      node,
      {{"answer", &points.answer}, {"safety", &points.safety}, {"efficiency", &points.efficiency}},
      amount_of);
  return points;
}

void read_limits(const toml::node& node, Limits& limits) {
  read_members<u32>(node,
                    {{"instructions", &limits.instructions},
                     {"cpu_seconds", &limits.cpu_seconds},
                     {"memory_mib", &limits.memory_mib},
                     {"processes", &limits.processes},
                     {"output_kib", &limits.output_kib}},
                    [](const toml::node& value) { return count_of(value, 1); });
}

std::vector<Budget> budgets_of(const toml::node& node) {
  const Strings known = budget_names();
  std::vector<Budget> budgets;
  for (const auto& [key, value] : table_of(node)) {
    if (std::ranges::find(known, key.str()) == known.end()) {
      refuse_key(value, key.str(), fmt::to_string(fmt::join(known, ", ")));
    }
    budgets.push_back({std::string(key.str()), amount_of(value)});
  }
  return budgets;
}

Strings flags_of(const toml::node& node) {
  Strings flags;
  for (const toml::node& flag : list_of(node)) flags.push_back(string_of(flag));
  if (const auto parsed = parse_flags(flags); !parsed) refuse(node, parsed.error().message);
  return flags;
}

std::vector<u32> seeds_of(const toml::node& node) {
  std::vector<u32> seeds;
  for (const toml::node& seed : list_of(node)) seeds.push_back(count_of(seed, 0));
  if (seeds.empty()) refuse(node, tr("at least one seed is needed", "至少需要一个随机种子"));
  return seeds;
}

std::string gpu_of(const toml::node& node) {
  const Result<const gpu::Gpu*> card = gpu::find_gpu(string_of(node));
  if (!card) refuse(node, card.error().message);
  return std::string((*card)->name);
}

// It becomes a file name, a URL and a word on a command line.
std::string exercise_name_of(const toml::node& node) {
  std::string name = string_of(node);
  const auto is_allowed = [](char letter) {
    return is_identifier_character(letter) || letter == '-';
  };
  if (name.empty() || name.starts_with('-') || !std::ranges::all_of(name, is_allowed)) {
    refuse(node,
           tr("a name has only letters, digits, '-' and '_'", "名称只能包含字母、数字、“-”和“_”"));
  }
  return name;
}

Sort sort_of(const toml::node& node) {
  const std::string name = choice_of(node, {"write", "fix", "tune"});
  if (name == name_of(Sort::Write)) return Sort::Write;
  return name == name_of(Sort::Fix) ? Sort::Fix : Sort::Tune;
}

std::string reason_of(const toml::node& node, const Exercise& exercise) {
  Strings reasons(reason::kExpectable.begin(), reason::kExpectable.end());
  for (const report::FindingKind kind : report::all_finding_kinds()) {
    reasons.emplace_back(report::name_of(kind));
  }
  for (const Budget& budget : exercise.budgets) {
    reasons.push_back(std::string(reason::kOverBudget) + budget.name);
  }
  return choice_of(node, reasons);
}

constexpr std::string_view kSettingKeys = "compiler, flags, gpu, seeds, points, limits";

// What [defaults] may set too. Returns whether `key` is one of those.
bool read_setting(std::string_view key, const toml::node& value, Exercise& exercise) {
  if (key == "compiler") {
    exercise.compiler = choice_of(value, {"clang", "nvcc"});
  } else if (key == "flags") {
    exercise.flags = flags_of(value);
  } else if (key == "gpu") {
    exercise.gpu = gpu_of(value);
  } else if (key == "seeds") {
    exercise.seeds = seeds_of(value);
  } else if (key == "points") {
    exercise.points = points_of(value);
  } else if (key == "limits") {
    read_limits(value, exercise.limits);
  } else {
    return false;
  }
  return true;
}

Exercise read_exercise(const toml::table& table, Exercise exercise) {
  for (const char* required : {"name", "title", "starter_fails"}) {
    if (table.contains(required)) continue;
    refuse(table, tr("this exercise has no {}", "这个练习缺少 {}", required));
  }
  for (const auto& [key, value] : table) {
    if (key == "name") {
      exercise.name = exercise_name_of(value);
    } else if (key == "lesson") {
      exercise.lesson = string_of(value);
    } else if (key == "sort") {
      exercise.sort = sort_of(value);
    } else if (key == "title") {
      exercise.title = text_of(value);
    } else if (key == "task") {
      exercise.task = text_of(value);
    } else if (key == "hints") {
      for (const toml::node& hint : list_of(value)) exercise.hints.push_back(text_of(hint));
    } else if (key == "code") {
      exercise.runs_host_code = choice_of(value, {"kernel", "host"}) == "host";
    } else if (key == "budgets") {
      exercise.budgets = budgets_of(value);
    } else if (key != "starter_fails" && key != "answers" && !read_setting(key, value, exercise)) {
      refuse_key(value, key,
                 fmt::format("name, lesson, sort, title, task, hints, code, budgets, "
                             "starter_fails, answers, {}",
                             kSettingKeys));
    }
  }
  // These two may name a budget, so they come last.
  exercise.starter_fails = reason_of(*table.get("starter_fails"), exercise);
  if (const toml::node* answers = table.get("answers")) {
    for (const auto& [file, value] : table_of(*answers)) {
      exercise.answers[std::string(file.str())] = string_of(value) == reason::kPassed
                                                      ? std::string(reason::kPassed)
                                                      : reason_of(value, exercise);
    }
  }
  return exercise;
}

void check_version(const toml::table& document) {
  const toml::node* version = document.get("version");
  if (version == nullptr) {
    refuse(document, tr("it must start with `version = {}`", "文件必须以 `version = {}` 开头",
                        kCatalogueVersion));
  }
  if (count_of(*version, 1) > kCatalogueVersion) {
    refuse(*version, tr("this format needs a newer warplab", "这个格式需要更新版本的 warplab"));
  }
}

void read_document(const toml::table& document, Catalogue& catalogue) {
  check_version(document);
  Exercise defaults;
  for (const auto& [key, value] : document) {
    if (key == "version" || key == "exercise") continue;
    if (key != "defaults") refuse_key(value, key, "version, defaults, exercise");
    for (const auto& [name, setting] : table_of(value)) {
      if (!read_setting(name, setting, defaults)) refuse_key(setting, name, kSettingKeys);
    }
  }
  const toml::node* entries = document.get("exercise");
  if (entries == nullptr || list_of(*entries).empty()) {
    refuse(document, tr("it has no [[exercise]]", "文件中没有 [[exercise]]"));
  }
  for (const toml::node& entry : list_of(*entries)) {
    Exercise exercise = read_exercise(table_of(entry), defaults);
    if (catalogue.find(exercise.name) != nullptr) {
      refuse(entry, tr("a second exercise is named {}", "练习名 {} 重复", exercise.name));
    }
    exercise.folder = catalogue.folder / exercise.name;
    for (const Path& file : {exercise.starter(), exercise.harness()}) {
      if (!toolchain::is_file(file)) refuse(entry, tr("{} is missing", "缺少 {}", file.string()));
    }
    catalogue.exercises.push_back(std::move(exercise));
  }
}

}  // namespace

Path Catalogue::built_in_folder() { return toolchain::data_folder() / "exercises"; }

Result<Catalogue> Catalogue::load(const Path& place) {
  const Path file = toolchain::is_file(place) ? place : place / kFileName;
  const Result<std::string> bytes = toolchain::read_file(file);
  if (!bytes) return std::unexpected(bytes.error());
  Catalogue catalogue{.folder = toolchain::real_path(file.parent_path()), .file = file};
  try {
    read_document(toml::parse(report::decode_source(*bytes)), catalogue);
  } catch (const toml::parse_error& error) {
    return failure(
        fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  } catch (const Mistake& mistake) {
    return failure(fmt::format("{}:{}: {}", file.string(), mistake.line, mistake.message));
  }
  return catalogue;
}

const Exercise* Catalogue::find(std::string_view name) const {
  const auto found = std::ranges::find(exercises, name, &Exercise::name);
  return found == exercises.end() ? nullptr : &*found;
}

Strings Catalogue::names() const {
  Strings all;
  for (const Exercise& exercise : exercises) all.push_back(exercise.name);
  return all;
}

}  // namespace warplab::teach
