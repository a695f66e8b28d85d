#ifndef __wasm__

#include "report/transport/line_socket.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace warplab::report {

bool is_socket(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent <= 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

std::optional<std::string> LineSocket::receive(bool waits) {
  std::size_t end = pending_.find('\n');
  while (end == std::string::npos) {
    std::array<char, 16384> buffer;
    const ssize_t size = TEMP_FAILURE_RETRY(
        recv(descriptor_, buffer.data(), buffer.size(), waits ? 0 : MSG_DONTWAIT));
    if (size <= 0) {
      closed_ = size == 0 || errno != EAGAIN;
      return std::nullopt;
    }
    pending_.append(buffer.data(), size);
    end = pending_.find('\n', pending_.size() - size);
  }
  std::string line = pending_.substr(0, end);
  pending_.erase(0, end + 1);
  return line;
}

}  // namespace warplab::report

#endif
