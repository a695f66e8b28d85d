#include "teach/grade/name_encoding.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ulocdata.h>
#include <unicode/uniset.h>

#include <algorithm>

namespace warplab::teach {
namespace {

icu::UnicodeString decoded(const std::string& bytes, const std::string& encoding) {
  return {bytes.data(), static_cast<int32_t>(bytes.size()), encoding.c_str()};
}

// Letters and punctuation, and of the Chinese characters those that CLDR lists as common.
icu::UnicodeSet usual_in_names() {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeSet usual(uR"([[:L:][:P:][\u0020-\u00ff][\u0300-\u036f]-[:Han:]])", status);
  const icu::LocalULocaleDataPointer chinese(ulocdata_open("zh", &status));
  icu::UnicodeSet common;
  ulocdata_getExemplarSet(chinese.getAlias(), common.toUSet(), 0, ULOCDATA_ES_STANDARD, &status);
  return usual.addAll(common);
}

}  // namespace

// Statistical detectors, such as ICU's own and uchardet, need more text than a class's names.
std::string encoding_of(const Strings& names) {
  if (names.empty()) return kUtf8;
  static const icu::UnicodeSet kUsual = usual_in_names();
  const std::string bytes = fmt::to_string(fmt::join(names, "/"));
  const auto oddities = [&](const char* encoding) {
    const icu::UnicodeString text = decoded(bytes, encoding);
    return std::count_if(text.getBuffer(), text.getBuffer() + text.length(),
                         [](char16_t unit) { return kUsual.contains(unit) == 0; });
  };
  return is_utf8(bytes) ? std::ranges::min({kUtf8, "GBK"}, {}, oddities)
                        : std::ranges::min({"GBK", "CP850"}, {}, oddities);
}

bool is_utf8(const std::string& name) { return in_utf8(name, kUtf8) == name; }

bool is_known_encoding(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::LocalUConverterPointer(ucnv_open(encoding.c_str(), &status)).isValid() != 0;
}

std::string in_utf8(const std::string& name, const std::string& encoding) {
  std::string text;
  return decoded(name, encoding).toUTF8String(text);
}

}  // namespace warplab::teach
