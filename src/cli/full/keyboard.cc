#include "cli/full/keyboard.h"

#include <poll.h>
#include <unistd.h>

#include <cctype>

namespace warplab::cli {

Keyboard::Keyboard() {
  if (termios settings{}; tcgetattr(STDIN_FILENO, &settings) == 0) original_ = settings;
  take_terminal();
}

Keyboard::~Keyboard() {
  if (original_) tcsetattr(STDIN_FILENO, TCSANOW, &*original_);
}

void Keyboard::take_terminal() const {
  if (!original_) return;
  termios settings = *original_;
  settings.c_lflag &= ~(ICANON | ECHO);
  settings.c_cc[VMIN] = 1;
  settings.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

std::optional<char> Keyboard::next_key(std::chrono::milliseconds patience) {
  // After Ctrl-Z and fg, the shell has put its own settings back.
  take_terminal();
  pollfd input{.fd = at_end_ ? -1 : STDIN_FILENO, .events = POLLIN};
  if (poll(&input, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
  unsigned char key = 0;
  at_end_ = read(STDIN_FILENO, &key, 1) != 1;
  if (at_end_) return std::nullopt;
  return static_cast<char>(std::tolower(key));
}

}  // namespace warplab::cli
