#pragma once

#include <string>
#include <string_view>

#include "report/record.h"

namespace warplab::cli {

// Standard error, where warplab says all that it has to say.
class Terminal {
 public:
  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { clear_progress(); }

  bool is_interactive() const { return interactive_; }
  // On a terminal only, and never with NO_COLOR.
  bool has_colour() const { return colour_; }

  // Drops all that follows.
  void mute() { muted_ = true; }
  void print(std::string_view text);
  // A file under the current folder is named relative to it, as in findings.
  void show(report::Message message);
  void warn(std::string text) { show({report::Severity::Warning, std::move(text)}); }

  // One line that later ones replace, shown on a terminal only. The cursor stays where it was, so
  // a line that the program has left unfinished survives.
  void show_progress(const std::string& text);
  void clear_progress();

 private:
  bool interactive_;
  bool colour_;
  bool muted_ = false;
  std::string progress_;
};

}  // namespace warplab::cli
