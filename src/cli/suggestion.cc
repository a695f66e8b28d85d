#include "cli/suggestion.h"

#include <algorithm>
#include <vector>

#include "storage/text.h"
#include "support/language.h"

namespace warplab::cli {
namespace {

// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) {
    for (std::size_t j = 0; j <= to.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[from.size()][to.size()];
}

std::string essence(const std::string& name) {
  std::string letters = lower_case(name);
  std::erase_if(letters,
                [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  return letters;
}

}  // namespace

std::optional<std::string> nearest_name(const std::string& typed,
                                        std::span<const std::string> names) {
  const std::string wanted = essence(typed);
  std::optional<std::string> nearest;
  std::size_t least = (wanted.size() / 3) + 1;
  for (const std::string& name : names) {
    const std::size_t distance = edit_distance(wanted, essence(name));
    if (distance >= least) continue;
    least = distance;
    nearest = name;
  }
  if (nearest || wanted.size() < 3) return nearest;

  // "4090" for "rtx4090", and "Tesla T4" for "t4".
  const auto related = std::ranges::find_if(names, [&wanted](const std::string& name) {
    const std::string whole = essence(name);
    return whole.contains(wanted) || (whole.size() > 1 && wanted.contains(whole));
  });
  return related != names.end() ? std::optional(*related) : std::nullopt;
}

std::string with_suggestion(const std::string& problem, const std::string& typed,
                            std::span<const std::string> names) {
  const std::optional<std::string> nearest = nearest_name(typed, names);
  return nearest ? tr("{}. Did you mean {}?", "{}。你是不是想用 {}？", problem, *nearest) : problem;
}

}  // namespace warplab::cli
