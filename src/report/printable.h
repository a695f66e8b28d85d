#pragma once

#include <algorithm>
#include <string>

namespace warplab::report {

enum class Tabs : bool { Replace, Keep };

// Users' text, without anything that a terminal would act on.
inline std::string printable(std::string text, Tabs tabs = Tabs::Replace) {
  const auto steers = [&](unsigned char byte) {
    return byte == '\t' ? tabs == Tabs::Replace : byte < ' ' || byte == 0x7f;
  };
  std::ranges::replace_if(text, steers, ' ');
  return text;
}

}  // namespace warplab::report
