#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "support/error.h"
#include "teach/serve/refusal.h"

namespace warplab::teach {

inline constexpr std::size_t kMostRequestBytes = 256 << 10;

// The playground runs native code, so any web page that could reach it could take over the
// machine. These checks come before a request's body is read.
class Guard {
 public:
  // With a new random token.
  static Result<Guard> create(int port);

  const std::string& token() const { return token_; }

  // Of every request. Host stops a site whose name has been pointed at this machine.
  std::optional<Refusal> check_address(std::string_view host,
                                       std::optional<std::string_view> origin) const;
  // Of every request that does more than fetch the course, which is public.
  std::optional<Refusal> check_token(std::string_view authorization) const;

 private:
  Guard(int port, std::string token) : port_(port), token_(std::move(token)) {}

  int port_;
  std::string token_;
};

}  // namespace warplab::teach
