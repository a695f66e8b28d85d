#include <cstdio>
#include <memory>

#include "cli/full/commands.h"
#include "cli/options.h"
#include "support/language.h"
#include "teach/serve/server.h"

namespace warplab::cli {
namespace {

constexpr u32 kHighestPort = 65535;
constexpr u32 kLongestTimeout = 3600;

void announce_address(const std::string& address) {
  remember_course(address);
  fmt::print("{}", tr("The course and its playground are at\n\n  {}\n\n"
                      "That address lets its holder run programs as you, so keep it to yourself. "
                      "Ctrl-C stops the server.\n",
                      "课程和演练场的地址是\n\n  {}\n\n"
                      "拿到这个地址的人能以你的身份运行程序，请勿外传。按 Ctrl-C 停止服务器。\n",
                      address));
  std::fflush(stdout);
}

}  // namespace

Command serve_command() {
  const auto settings = std::make_shared<teach::ServerSettings>();
  return {
      .name = "serve",
      .summary = tr("serve the course to this machine, with a playground that runs your code",
                    "在本机提供课程网站，以及可以运行代码的演练场"),
      .options = {count_option("--port",
                               tr("the port (default {}; 0 takes any that is free)",
                                  "端口（默认 {}；0 表示任意空闲端口）", settings->port),
                               settings->port, 0, kHighestPort),
                  count_option("--timeout",
                               tr("seconds that a program may run (default {})",
                                  "程序最多可以运行的秒数（默认 {}）", settings->timeout_seconds),
                               settings->timeout_seconds, 1, kLongestTimeout),
                  text_option(
                      "--compiler", "nvcc|clang|PATH",
                      tr("the compiler for examples (default: nvcc if installed, else clang)",
                         "编译示例所用的编译器（默认：装有 nvcc 就用它，否则用 clang）"),
                      settings->compiler),
                  text_option("--course", "DIR",
                              tr("a built course to serve in place of warplab's own",
                                 "改用这个已构建的课程，而不是 warplab 自带的"),
                              settings->course)},
      .execute = [settings](const Arguments&) -> Result<int> {
        const Result<> served = teach::serve(*settings, announce_address);
        if (!served) return std::unexpected(served.error());
        return 0;
      }};
}

}  // namespace warplab::cli
