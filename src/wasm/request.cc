#include "wasm/request.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "support/language.h"
#include "support/text.h"

namespace warplab::wasm {

std::optional<u64> parse_whole(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x");
  if (hexadecimal) text.remove_prefix(2);
  const char* const last = text.data() + text.size();
  u64 value = 0;
  const auto [end, error] = std::from_chars(text.data(), last, value, hexadecimal ? 16 : 10);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t comma = text.find(',');
    parts.push_back(trimmed(text.substr(0, comma), " "));
    if (comma == std::string_view::npos) return parts;
    text.remove_prefix(comma + 1);
  }
}

std::string_view Request::text(std::string_view name) const {
  const auto found = parameters_.find(name);
  return found == parameters_.end() ? std::string_view{} : trimmed(found->second, " ");
}

u32 Request::checked(std::string_view digits, std::string_view label, u32 least, u32 most) {
  const std::optional<u64> value = parse_whole(digits);
  if (value && *value >= least && *value <= most) return static_cast<u32>(*value);
  reject(tr("{} must be a whole number from {} to {}, not '{}'",
            "{}必须是 {} 到 {} 之间的整数，而不是“{}”", label, least, most, digits));
  return least;
}

u32 Request::whole(std::string_view name, std::string_view label, u32 least, u32 most) {
  return checked(text(name), label, least, most);
}

double Request::real(std::string_view name, std::string_view label, double least, double most) {
  const std::string digits(text(name));
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  if (!digits.empty() && *end == '\0' && value >= least && value <= most) return value;
  reject(tr("{} must be a number from {} to {}, not '{}'", "{}必须是 {} 到 {} 之间的数，而不是“{}”",
            label, least, most, digits));
  return least;
}

u32 Request::choice(std::string_view name, std::initializer_list<std::string_view> options) {
  const auto* found = std::ranges::find(options, text(name));
  if (found != options.end()) return static_cast<u32>(found - options.begin());
  std::string known;
  for (const std::string_view option : options) {
    if (!known.empty()) known += ", ";
    known += option;
  }
  reject(tr("{} must be one of {}, not '{}'", "{} 必须是 {} 之一，而不是“{}”", name, known,
            text(name)));
  return 0;
}

Dim3 Request::triple(std::string_view name, std::string_view label, u32 least, Dim3 most) {
  const std::vector<std::string_view> parts = split_at_commas(text(name));
  std::array values{least, least, least};
  if (parts.size() > values.size()) {
    reject(tr("{} has more than three dimensions", "{} 的维数超过了三", label));
  }
  for (unsigned axis = 0; axis < std::min(parts.size(), values.size()); ++axis) {
    const std::string axis_label = tr("{}.{}", "{}.{} ", label, "xyz"[axis]);
    values[axis] = checked(parts[axis], axis_label, least, most[axis]);
  }
  return {values[0], values[1], values[2]};
}

void Request::reject(std::string message) {
  if (!fault_) fault_ = Error{std::move(message)};
}

}  // namespace warplab::wasm
