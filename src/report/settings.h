#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "report/focus.h"
#include "support/language.h"

namespace warplab::report {

enum class Command : std::uint8_t { Run, Check, Profile };

std::string_view name_of(Command command);

// Whether a launch that repeats an earlier one is run again. Eager reuses all that it can, worth
// the trouble or not.
enum class Reuse : std::uint8_t { Off, On, Eager };

inline constexpr u32 kMostGpus = 16;

// What the command asks of the library. It travels in WARPLAB_* environment variables, so that it
// reaches child processes too, and a program started by itself gets the defaults.
struct Settings {
  Command command = Command::Run;
  std::string gpu = "h100";
  // How many such cards the machine has.
  u32 gpus = 1;
  // Worker threads; 0 means one for each core.
  unsigned jobs = 0;
  // Warp instructions that all the kernels together may run; 0 means no limit.
  u32 max_instructions = 0;
  // The same for launches.
  u32 max_launches = 0;
  Reuse reuse = Reuse::On;
  // The seed of `run --shuffle`.
  std::optional<u32> shuffle;
  Language language = Language::English;
  // The text of check's suppression files.
  std::string suppressions;
  Focus focus;
  // A framework's kernels are checked and profiled as closely as the user's.
  bool watches_framework = false;
  // The address of the command's ChannelReader. Empty when the program runs by itself.
  std::string channel;
  // Where it keeps its Tally.
  std::string tally;
  // The descriptor of the socket to `warplab debug`, or 0.
  u32 debugger = 0;
  // The program is itself built from CUDA, rather than one that loads such code or starts it.
  bool debugs_own_code = false;
  // Whether anyone reads these records. ChannelWriter drops them otherwise.
  bool wants_launches = false;
  bool wants_progress = false;
  // Launches do nothing, which shows the judge whether answers come from them. Only it sets this,
  // so the command passes it on as it is.
  bool skips_kernels = false;

  // The `kernel` and `launch` that check and profile are confined to.
  Focus watched_launches() const;

  std::map<std::string, std::string> to_environment() const;
  // A variable that is unset or malformed keeps its default; the language's is the locale's.
  static Settings from_environment();

  bool operator==(const Settings&) const = default;
};

// From LC_ALL, LC_MESSAGES and LANG, in that order.
Language language_of_locale();

// 0 if it is not a number.
u32 environment_number(const char* name);

}  // namespace warplab::report
