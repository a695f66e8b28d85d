#include "teach/serve/guard.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "storage/text.h"
#include "support/language.h"

namespace warplab::teach {
namespace {

constexpr int kImpliedPort = 80;

// Takes as long wherever the two differ, so that timing gives nothing away.
bool is_same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (std::size_t at = 0; at < secret.size(); ++at) difference |= given[at] ^ secret[at];
  return difference == 0;
}

}  // namespace

Result<Guard> Guard::create(int port) {
  std::array<unsigned char, 16> random{};
  if (getentropy(random.data(), random.size()) != 0) {
    return failure(tr("cannot make a token: {}", "无法生成令牌：{}", std::strerror(errno)));
  }
  return Guard(port, fmt::format("{:02x}", fmt::join(random, "")));
}

std::optional<Refusal> Guard::check_address(std::string_view host,
                                            std::optional<std::string_view> origin) const {
  const std::string port = port_ == kImpliedPort ? "" : fmt::format(":{}", port_);
  const std::string asked = lower_case(std::string(host));
  if (asked != "127.0.0.1" + port && asked != "localhost" + port) {
    return Refusal{403, "host",
                   tr("this server answers only as 127.0.0.1{0} or localhost{0}",
                      "本服务器只接受发往 127.0.0.1{0} 或 localhost{0} 的请求", port)};
  }
  if (origin && *origin != "http://" + asked) {
    return Refusal{403, "origin",
                   tr("this server answers only its own pages", "本服务器只响应它自己的页面")};
  }
  return std::nullopt;
}

std::optional<Refusal> Guard::check_token(std::string_view authorization) const {
  if (is_same_secret(authorization, "Bearer " + token_)) return std::nullopt;
  return Refusal{401, "token",
                 tr("the token is missing or old; open the address that `warplab serve` printed",
                    "令牌缺失或已过期；请打开 `warplab serve` 打印的地址")};
}

}  // namespace warplab::teach
