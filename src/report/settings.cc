#include "report/settings.h"

#include <charconv>
#include <cstdlib>

namespace warplab::report {
namespace {

std::string_view variable(const char* name) { return environment_variable(name); }

template <class Number>
void read_number(const char* name, Number& into) {
  const std::string_view text = variable(name);
  std::from_chars(text.data(), text.data() + text.size(), into);
}

}  // namespace

const char* environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string_view name_of(Command command) {
  switch (command) {
    case Command::Check:
      return "check";
    case Command::Profile:
      return "profile";
    case Command::Run:
      break;
  }
  return "run";
}

Language language_of_locale() {
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    const std::string_view locale = variable(name);
    if (!locale.empty()) return locale.starts_with("zh") ? Language::Chinese : Language::English;
  }
  return Language::English;
}

std::map<std::string, std::string> Settings::to_environment() const {
  return {
      {"WARPLAB_COMMAND", std::string(name_of(command))},
      {"WARPLAB_GPU", gpu},
      {"WARPLAB_JOBS", std::to_string(jobs)},
      {"WARPLAB_MAX_INSTRUCTIONS", std::to_string(max_instructions)},
      {"WARPLAB_LANG", language == Language::Chinese ? "zh" : "en"},
      {"WARPLAB_SUPPRESSIONS", suppressions},
      {"WARPLAB_THREAD", focus.thread ? focus.thread->text() : ""},
      {"WARPLAB_KERNEL", focus.kernel},
      {"WARPLAB_LAUNCH", std::to_string(focus.launch)},
      {"WARPLAB_TRACE", focus.trace ? "1" : "0"},
      {"WARPLAB_CHANNEL", channel},
      {"WARPLAB_LAUNCHES", wants_launches ? "1" : "0"},
      {"WARPLAB_PROGRESS", wants_progress ? "1" : "0"},
  };
}

Settings Settings::from_environment() {
  Settings settings;
  for (const Command known : {Command::Check, Command::Profile}) {
    if (variable("WARPLAB_COMMAND") == name_of(known)) settings.command = known;
  }
  if (const std::string_view card = variable("WARPLAB_GPU"); !card.empty()) settings.gpu = card;
  read_number("WARPLAB_JOBS", settings.jobs);
  read_number("WARPLAB_MAX_INSTRUCTIONS", settings.max_instructions);

  settings.language = language_of_locale();
  if (variable("WARPLAB_LANG") == "zh") settings.language = Language::Chinese;
  if (variable("WARPLAB_LANG") == "en") settings.language = Language::English;

  settings.suppressions = variable("WARPLAB_SUPPRESSIONS");
  settings.focus.thread = GridThread::parse(variable("WARPLAB_THREAD"));
  settings.focus.kernel = variable("WARPLAB_KERNEL");
  read_number("WARPLAB_LAUNCH", settings.focus.launch);
  settings.focus.trace = variable("WARPLAB_TRACE") == "1";

  settings.channel = variable("WARPLAB_CHANNEL");
  settings.wants_launches = variable("WARPLAB_LAUNCHES") == "1";
  settings.wants_progress = variable("WARPLAB_PROGRESS") == "1";
  return settings;
}

}  // namespace warplab::report
