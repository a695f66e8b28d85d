#pragma once

#include "storage/text.h"

// Windows zips names in the system's code page, without saying which.
namespace warplab::teach {

inline constexpr const char* kUtf8 = "UTF-8";

// One encoding for all of them: UTF-8, GBK or CP850, whose letters include those of CP437.
std::string encoding_of(const Strings& names);
bool is_utf8(const std::string& name);
bool is_known_encoding(const std::string& encoding);
std::string in_utf8(const std::string& name, const std::string& encoding);

}  // namespace warplab::teach
