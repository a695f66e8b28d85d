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

const Variable* find_global(const Scope& globals, std::string_view name, std::string_view function,
                            bool anywhere) {
  const bool is_absolute = name.starts_with("::");
  if (is_absolute) name.remove_prefix(2);
  const Variable* nearest = nullptr;
  std::vector<const Variable*> elsewhere;
  for (const auto* list : {&globals.variables, &globals.constants}) {
    for (const Variable& each : *list) {
      if (!each.name.ends_with(name)) continue;
      const auto owner = std::string_view(each.name).substr(0, each.name.size() - name.size());
      if (!owner.empty() && (is_absolute || !owner.ends_with("::"))) continue;
      if (!function.starts_with(owner)) {
        elsewhere.push_back(&each);
      } else if (nearest == nullptr || each.name.size() > nearest->name.size()) {
        nearest = &each;
      }
    }
  }
  if (nearest != nullptr || !anywhere || elsewhere.empty()) return nearest;
  const Variable* first = elsewhere[0];
  for (const Variable* other : elsewhere) {
    if (other->home.symbol == first->home.symbol && other->home.constant == first->home.constant)
      continue;
    throw Error{
        tr("{} could be {} or {}", "{} 可能是 {}，也可能是 {}", name, first->name, other->name)};
  }
  return first;
}

}  // namespace warplab::debug
