#pragma once

#include <termios.h>

#include <chrono>
#include <optional>

namespace warplab::cli {

// Standard input, a key at a time and without echo, while this object lives.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  bool is_terminal() const { return original_.has_value(); }
  // Nothing if no key comes in that time, or a signal comes first. Letters are in lower case.
  std::optional<char> next_key(std::chrono::milliseconds patience);

 private:
  void take_terminal() const;

  std::optional<termios> original_;
  bool at_end_ = false;
};

}  // namespace warplab::cli
