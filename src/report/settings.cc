#include "report/settings.h"
#include "support/environment.h"

#include <array>
#include <charconv>
#include <utility>

namespace warplab::report {
namespace {

constexpr std::array kCommandNames{"run", "check", "profile"};
constexpr std::array kReuseNames{"off", "on", "eager"};

}  // namespace

u32 environment_number(const char* name) {
  const std::string text = environment_variable(name);
  u32 number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string_view name_of(Command command) { return kCommandNames[std::to_underlying(command)]; }

Language language_of_locale() {
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    const std::string locale = environment_variable(name);
    if (!locale.empty()) return locale.starts_with("zh") ? Language::Chinese : Language::English;
  }
  return Language::English;
}

// With --thread they say where to follow it, though a profile keeps to those kernels even so.
Focus Settings::watched_launches() const {
  if (command == Command::Run) return {};
  if (!focus.thread) return {.kernel = focus.kernel, .launch = focus.launch};
  return command == Command::Profile ? Focus{.kernel = focus.kernel} : Focus{};
}

std::map<std::string, std::string> Settings::to_environment() const {
  return {
      {"WARPLAB_COMMAND", std::string(name_of(command))},
      {"WARPLAB_GPU", gpu},
      {"WARPLAB_GPUS", std::to_string(gpus)},
      {"WARPLAB_JOBS", std::to_string(jobs)},
      {"WARPLAB_MAX_INSTRUCTIONS", std::to_string(max_instructions)},
      {"WARPLAB_MAX_LAUNCHES", std::to_string(max_launches)},
      {"WARPLAB_REUSE", kReuseNames[std::to_underlying(reuse)]},
      {"WARPLAB_SHUFFLE", shuffle ? std::to_string(*shuffle) : ""},
      {"WARPLAB_LANG", language == Language::Chinese ? "zh" : "en"},
      {"WARPLAB_SUPPRESSIONS", suppressions},
      {"WARPLAB_THREAD", focus.thread ? focus.thread->text() : ""},
      {"WARPLAB_KERNEL", focus.kernel},
      {"WARPLAB_LAUNCH", std::to_string(focus.launch)},
      {"WARPLAB_TRACE", focus.trace ? "1" : "0"},
      {"WARPLAB_FRAMEWORK", watches_framework ? "1" : "0"},
      {"WARPLAB_TRACE_LINES", focus.lines},
      {"WARPLAB_CHANNEL", channel},
      {"WARPLAB_TALLY", tally},
      {"WARPLAB_DEBUGGER", std::to_string(debugger)},
      {"WARPLAB_DEBUGS_OWN_CODE", debugs_own_code ? "1" : "0"},
      {"WARPLAB_LAUNCHES", wants_launches ? "1" : "0"},
      {"WARPLAB_PROGRESS", wants_progress ? "1" : "0"},
  };
}

Settings Settings::from_environment() {
  Settings settings;
  for (const Command known : {Command::Check, Command::Profile}) {
    if (environment_variable("WARPLAB_COMMAND") == name_of(known)) settings.command = known;
  }
  const std::string card = environment_variable("WARPLAB_GPU");
  if (!card.empty()) settings.gpu = card;
  if (const u32 gpus = environment_number("WARPLAB_GPUS"); gpus != 0 && gpus <= kMostGpus)
    settings.gpus = gpus;
  settings.jobs = environment_number("WARPLAB_JOBS");
  settings.max_instructions = environment_number("WARPLAB_MAX_INSTRUCTIONS");
  settings.max_launches = environment_number("WARPLAB_MAX_LAUNCHES");
  for (const Reuse known : {Reuse::Off, Reuse::Eager}) {
    if (environment_variable("WARPLAB_REUSE") == kReuseNames[std::to_underlying(known)])
      settings.reuse = known;
  }
  if (!environment_variable("WARPLAB_SHUFFLE").empty())
    settings.shuffle = environment_number("WARPLAB_SHUFFLE");

  settings.language = language_of_locale();
  if (environment_variable("WARPLAB_LANG") == "zh") settings.language = Language::Chinese;
  if (environment_variable("WARPLAB_LANG") == "en") settings.language = Language::English;

  settings.suppressions = environment_variable("WARPLAB_SUPPRESSIONS");
  settings.focus.thread = GridThread::parse(environment_variable("WARPLAB_THREAD"));
  settings.focus.kernel = environment_variable("WARPLAB_KERNEL");
  settings.focus.launch = environment_number("WARPLAB_LAUNCH");
  settings.focus.trace = environment_variable("WARPLAB_TRACE") == "1";
  settings.watches_framework = environment_variable("WARPLAB_FRAMEWORK") == "1";
  settings.focus.lines = environment_variable("WARPLAB_TRACE_LINES");

  settings.channel = environment_variable("WARPLAB_CHANNEL");
  settings.tally = environment_variable("WARPLAB_TALLY");
  settings.debugger = environment_number("WARPLAB_DEBUGGER");
  settings.debugs_own_code = environment_variable("WARPLAB_DEBUGS_OWN_CODE") == "1";
  settings.wants_launches = environment_variable("WARPLAB_LAUNCHES") == "1";
  settings.wants_progress = environment_variable("WARPLAB_PROGRESS") == "1";
  settings.skips_kernels = environment_variable("WARPLAB_SKIP_KERNELS") == "1";
  return settings;
}

}  // namespace warplab::report
