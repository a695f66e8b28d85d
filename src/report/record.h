#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "report/finding.h"
#include "support/dim3.h"
#include "support/source_line.h"

namespace warplab::report {

enum class Severity : std::uint8_t { Note, Warning, Error };

std::string_view name_of(Severity severity);

// A line for the user, already in the user's language.
struct Message {
  Severity severity = Severity::Note;
  std::string text;
  std::optional<SourceLine> where;
  // It depends on this machine's speed, so it is shown and kept out of reports.
  bool is_passing = false;

  bool operator==(const Message&) const = default;
};

// The program needs something that warplab lacks. The command exits with status 125.
struct Unsupported {
  // A whole sentence that names the instruction or call.
  std::string text;
  std::optional<SourceLine> where;

  bool operator==(const Unsupported&) const = default;
};

struct Launch {
  // As the source spells it.
  std::string kernel;
  Dim3 grid;
  Dim3 block;

  bool operator==(const Launch&) const = default;
};

// Send it as often as is convenient. One with `done == total` ends it, even after a fault.
struct Progress {
  std::string kernel;
  u64 done = 0;
  u64 total = 0;

  bool finished() const { return done >= total; }
  bool operator==(const Progress&) const = default;
};

// What the library tells the command.
using Record = std::variant<Message, Finding, Unsupported, Launch, Progress>;

// One JSON object on one line, without the newline.
std::string encode(const Record& record);
// Nothing if the line is damaged, or of a type that this version does not know.
std::optional<Record> decode(std::string_view line);

// What the user is told of a Message or of something Unsupported.
std::optional<Message> message_in(const Record& record);
// "warplab: a.cu:12: warning: text", ending in a newline.
std::string to_text(const Message& message, bool colour = false);

}  // namespace warplab::report
