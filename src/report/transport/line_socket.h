#pragma once

#include <optional>
#include <string>

namespace warplab::report {

bool is_socket(int descriptor);
bool send_all(int socket, std::string_view bytes);

// One end of a connected socket that carries lines. WebAssembly builds leave this out.
class LineSocket {
 public:
  explicit LineSocket(int descriptor) : descriptor_(descriptor) {}

  void send(std::string line) { send_all(descriptor_, line += '\n'); }
  // Nothing if no whole line has come, or if none ever will.
  std::optional<std::string> receive(bool waits);
  bool is_closed() const { return closed_; }

 private:
  int descriptor_;
  std::string pending_;
  bool closed_ = false;
};

}  // namespace warplab::report
