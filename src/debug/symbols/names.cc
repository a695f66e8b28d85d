#include "debug/symbols/names.h"

#include "support/error.h"
#include "support/language.h"
#include "support/symbols.h"

namespace warplab::debug {

std::string plain_name(std::string_view symbol) {
  std::string name = readable_name(std::string(symbol));
  // nvcc puts what is static in a namespace of its own.
  if (name.starts_with("_INTERNAL") && name.contains("::")) name.erase(0, name.find("::") + 2);
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  if (name.contains(kAnonymous)) name.erase(name.find(kAnonymous), kAnonymous.size());
  return name;
}

std::string unqualified(std::string_view name) {
  return std::string(name.substr(name.rfind(':') + 1));
}

std::optional<std::size_t> nearness(std::string_view full_name, std::string_view name,
                                    std::string_view function) {
  if (name.starts_with("::")) return full_name == name.substr(2) ? std::optional(1) : std::nullopt;
  if (!full_name.ends_with(name)) return std::nullopt;
  const std::string_view owner = full_name.substr(0, full_name.size() - name.size());
  if (!owner.empty() && !owner.ends_with("::")) return std::nullopt;
  return function.starts_with(owner) ? owner.size() + 1 : 0;
}

const Variable* find_global(const Scope& globals, std::string_view name, std::string_view function,
                            bool anywhere) {
  std::vector<const Variable*> all;
  for (const auto* list : {&globals.variables, &globals.constants}) {
    for (const Variable& each : *list) all.push_back(&each);
  }
  const std::vector<const Variable*> found = nearest_among(all, name, function, anywhere ? 0 : 1);
  if (found.empty()) return nullptr;
  const Variable* first = found[0];
  for (const Variable* other : found) {
    const bool is_same =
        other->home.symbol == first->home.symbol && other->home.constant == first->home.constant;
    if (is_same || other->name == first->name) continue;
    throw Error{
        tr("{} could be {} or {}", "{} 可能是 {}，也可能是 {}", name, first->name, other->name)};
  }
  return first;
}

}  // namespace warplab::debug
