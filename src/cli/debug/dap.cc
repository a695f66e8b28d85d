#include <poll.h>
#include <unistd.h>

#include "cli/debug/adapter.h"
#include "support/language.h"
#include "toolchain/process/interruption.h"

namespace warplab::cli {
namespace {

constexpr std::size_t kLongestHeader = 4096;
constexpr std::size_t kLongestMessage = 16 << 20;
// Nothing in the protocol is deeper, and copying a value takes stack for each level.
constexpr int kDeepestMessage = 64;

// Takes the first message from `bytes`, if all of it has come.
Result<std::optional<std::string>> take_message(std::string& bytes) {
  const std::size_t end = bytes.find("\r\n\r\n");
  if (end == std::string::npos && bytes.size() < kLongestHeader) return std::nullopt;
  const std::string header = lower_case(bytes.substr(0, std::min(end, kLongestHeader)));
  const auto length = leading_number(without_leading(line_after(header, "content-length:"), " "));
  if (end == std::string::npos || !length || *length > kLongestMessage) {
    return failure(tr("--dap: a message must begin with a Content-Length of at most {} bytes",
                      "--dap：消息必须以 Content-Length 开头，且不超过 {} 字节", kLongestMessage));
  }
  if (bytes.size() < end + 4 + *length) return std::nullopt;
  std::string message = bytes.substr(end + 4, *length);
  bytes.erase(0, end + 4 + *length);
  return message;
}

// For a client that counts lines or columns from 0.
void shift(Json& value, const char* field, int by) {
  if (!value.is_structured() || by == 0) return;
  if (value.contains(field) && value[field].is_number_integer())
    value[field] = static_cast<u64>(std::max<i64>(value[field].get<i64>() + by, 0));
  for (Json& part : value) shift(part, field, by);
}

class DapServer {
 public:
  DapServer(const ProgramOptions& options, const Arguments& arguments)
      : adapter_(options, arguments, false, [this](Json message) { send(std::move(message)); }) {}

  Result<int> run() {
    while (!adapter_.is_over() && toolchain::interruption() == 0) {
      adapter_.attend(STDIN_FILENO);
      pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
      if (poll(&input, 1, 0) <= 0) continue;
      std::array<char, 65536> buffer;
      const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
      if (size <= 0) {
        return failure(tr("the client went away without `disconnect`, so the session is ended",
                          "客户端没有发送 `disconnect` 就断开了，会话已结束"));
      }
      input_.append(buffer.data(), size);
      while (!adapter_.is_over()) {
        const auto message = take_message(input_);
        if (!message) return std::unexpected(message.error());
        if (!*message) break;
        receive(**message);
      }
    }
    return 0;
  }

 private:
  void receive(const std::string& text) {
    const auto is_shallow = [](int depth, Json::parse_event_t, Json&) {
      return depth < kDeepestMessage;
    };
    Json message = Json::parse(text, is_shallow, /*allow_exceptions=*/false);
    if (!message.is_object()) {
      return send(
          {{"type", "event"},
           {"event", "output"},
           {"body",
            {{"category", "console"},
             {"output", tr("warplab: error: a message is not a JSON object, and is ignored\n",
                           "warplab: 错误：有一条消息不是 JSON 对象，已忽略\n")}}}});
    }
    if (message["type"] == "response" || message["type"] == "event") return;
    if (message["command"] == "initialize" && message["arguments"].is_object()) {
      line_shift_ = message["arguments"]["linesStartAt1"] == false ? 1 : 0;
      column_shift_ = message["arguments"]["columnsStartAt1"] == false ? 1 : 0;
    }
    shift(message, "line", line_shift_);
    adapter_.take(std::move(message));
  }

  void send(Json message) {
    shift(message, "line", -line_shift_);
    shift(message, "column", -column_shift_);
    message["seq"] = ++sent_;
    const std::string text = report::to_line(message);
    const std::string framed = fmt::format("Content-Length: {}\r\n\r\n{}", text.size(), text);
    // If the client has gone, a SIGPIPE ends the session.
    std::fwrite(framed.data(), 1, framed.size(), stdout);
    std::fflush(stdout);
  }

  // Destroyed after the adapter, since that is when an interruption ends this process.
  toolchain::Interruptible interruptible_;
  Adapter adapter_;
  std::string input_;
  u64 sent_ = 0;
  int line_shift_ = 0;
  int column_shift_ = 0;
};

}  // namespace

Result<int> serve_dap(const ProgramOptions& options, const Arguments& arguments) {
  return DapServer(options, arguments).run();
}

}  // namespace warplab::cli
