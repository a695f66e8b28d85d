#include "toolchain/compilers/target.h"

#include <algorithm>

#include "storage/text.h"

namespace warplab::toolchain {
namespace {

// Code for sm_90a runs on that chip alone, and code for sm_100f on its family.
bool runs_on(const Architecture& architecture, unsigned card) {
  if (architecture.suffix == "a") return architecture.number == card;
  if (architecture.suffix == "f" && architecture.number / 10 != card / 10) return false;
  return architecture.number <= card;
}

// As the driver picks from a fat binary. If none runs, any will do to fail as it would there.
Architecture best_for(std::span<const Architecture> requested, unsigned card) {
  if (requested.empty()) return {card};
  return *std::ranges::max_element(requested, {}, [card](const Architecture& architecture) {
    return std::pair(runs_on(architecture, card), architecture);
  });
}

}  // namespace

std::optional<Architecture> parse_architecture(std::string_view text) {
  for (const std::string_view prefix : {"sm_", "compute_", "lto_"}) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    Architecture architecture{leading_number(text).value_or(0)};
    if (text.ends_with('a') || text.ends_with('f')) architecture.suffix = text.back();
    if (architecture.number >= 10 && architecture.name() == text) return architecture;
  }
  return std::nullopt;
}

Target choose_target(std::span<const Architecture> requested, unsigned card,
                     std::span<const unsigned> supported) {
  Target target{.wanted = best_for(requested, card)};
  const auto newer = std::ranges::upper_bound(supported, target.wanted.number);
  const unsigned nearest = newer == supported.begin() ? *newer : *std::prev(newer);
  target.code = nearest == target.wanted.number ? target.wanted : Architecture{nearest};
  if (runs_on(target.code, card) && std::ranges::binary_search(supported, card)) {
    target.machine = target.code.number == card ? target.code : Architecture{card};
  }
  return target;
}

}  // namespace warplab::toolchain
