#include "cli/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "storage/files.h"
#include "support/environment.h"

namespace warplab::cli {
namespace {

constexpr std::string_view kEraseToEnd = "\033[K";
// Saving the cursor and turning off line wrapping, and the reverse.
constexpr std::string_view kBeginOverlay = "\0337\033[?7l";
constexpr std::string_view kEndOverlay = "\033[?7h\0338";

void write_out(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

Terminal::Terminal()
    : interactive_(isatty(STDERR_FILENO) != 0 && environment_variable("TERM") != "dumb"),
      colour_(interactive_ && environment_variable("NO_COLOR").empty()) {}

void Terminal::print(std::string_view text) {
  clear_progress();
  if (!muted_) write_out(text);
}

void Terminal::show(report::Message message) {
  const std::string here = real_path(".").native() + '/';
  if (message.where && message.where->file.starts_with(here)) {
    message.where->file.erase(0, here.size());
  }
  print(report::to_text(message, colour_));
}

void Terminal::show_progress(const std::string& text) {
  if (!interactive_ || text == progress_) return;
  progress_ = text;
  write_out(fmt::format("{}{}[warplab: {}]{}", kEraseToEnd, kBeginOverlay, text, kEndOverlay));
}

void Terminal::clear_progress() {
  if (!progress_.empty()) write_out(kEraseToEnd);
  progress_.clear();
}

}  // namespace warplab::cli
