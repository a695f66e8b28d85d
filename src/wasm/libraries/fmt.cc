// The compiled part of fmt, which Debian builds only for the host. Used as headers alone, fmt would
// be compiled again in every file that words a message.
#include <fmt/format-inl.h>

template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl(locale_ref);
template char fmt::detail::decimal_point_impl(locale_ref);
