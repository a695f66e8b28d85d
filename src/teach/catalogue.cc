#include "teach/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gpu/catalogue.h"
#include "support/language.h"
#include "teach/budgets.h"
#include "teach/builder.h"
#include "teach/toml_fields.h"
#include "toolchain/installation.h"

namespace warplab::teach {
namespace {

using namespace fields;

double amount_of(const toml::node& node) {
  const double amount = node.is_number() ? node.value_or(-1.0) : -1;
  if (!std::isfinite(amount) || amount < 0) {
    refuse(node, tr("expected a number that is not negative", "这里应为非负数"));
  }
  return amount;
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

void read_leeway(const toml::node& node, Leeway& leeway) {
  read_members<double>(node, {{"work", &leeway.work}, {"parallelism", &leeway.parallelism}},
                       [](const toml::node& value) {
                         const double factor = amount_of(value);
                         if (factor == 0 || factor >= 1) return factor;
                         refuse(value, tr("expected a factor of 1 or more, or 0 for no bound",
                                          "应为不小于 1 的倍数，或用 0 表示不限制"));
                       });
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

constexpr std::string_view kSettingKeys =
    "compiler, flags, gpu, seeds, points, limits, near_solution";

// What [defaults] may set too. Returns whether `key` is one of those.
bool read_setting(std::string_view key, const toml::node& value, Exercise& exercise) {
  if (key == "compiler") {
    exercise.compiler = choice_of(value, {"clang", "nvcc", "triton", "torch"});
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
  } else if (key == "near_solution") {
    read_leeway(value, exercise.near_solution);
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
  exercise.starter_fails = choice_of(*table.get("starter_fails"), reasons_for(exercise));
  if (const toml::node* answers = table.get("answers")) {
    for (const auto& [file, value] : table_of(*answers)) {
      exercise.answers[std::string(file.str())] = outcome_of(value, exercise);
    }
  }
  return exercise;
}

void read_document(const toml::table& document, Catalogue& catalogue) {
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
      if (!is_file(file)) refuse(entry, tr("{} is missing", "缺少 {}", file.string()));
    }
    catalogue.exercises.push_back(std::move(exercise));
  }
}

}  // namespace

Path Catalogue::built_in_folder() { return toolchain::data_folder() / "exercises"; }

Result<Catalogue> Catalogue::load(const Path& place) {
  Path file = is_file(place) ? place : place / kFileName;
  if (place == "python" && !is_file(file)) file = built_in_folder() / file;
  Catalogue catalogue{.folder = real_path(file.parent_path()), .file = file};
  const Result<> read =
      read_toml(file, [&](const toml::table& document) { read_document(document, catalogue); });
  if (!read) return std::unexpected(read.error());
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
