#pragma once

#include <string>
#include <string_view>

namespace warplab::toolchain {

// Source text with comments and the insides of literals blanked out, so positions still match.
std::string code_only(std::string_view text);

}  // namespace warplab::toolchain
