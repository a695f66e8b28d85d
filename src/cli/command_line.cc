#include "cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <map>

#include "cli/suggestion.h"
#include "cli/terminal.h"
#include "report/settings.h"
#include "support/language.h"
#include "toolchain/python.h"
#include "toolchain/sources/sources.h"

namespace warplab::cli {
namespace {

// --lang comes out first, wherever it stands, since even help and mistakes are in that language.
Result<Strings> take_language(const Strings& words) {
  set_language(report::Settings::from_environment().language);
  Strings rest;
  auto word = words.begin();
  const bool is_divided = std::ranges::count(words, "--") != 0;
  for (; word != words.end() && *word != "--"; ++word) {
    // A script may have a --lang of its own.
    const bool runs = std::ranges::any_of(std::array{"run", "check", "profile"}, [&](auto name) {
      return !rest.empty() && rest.front() == name;
    });
    if (runs && !is_divided && (toolchain::is_python_command(*word) || word->ends_with(".py")))
      break;
    if (*word != "--lang" && !word->starts_with("--lang=")) {
      rest.push_back(*word);
      continue;
    }
    std::string name(line_after(*word, "="));
    if (*word == "--lang" && word + 1 != words.end()) name = *++word;
    if (name != "en" && name != "zh")
      return failure(fmt::format("--lang {}: {}", name, tr("expected en or zh", "应为 en 或 zh")));
    set_language(name == "zh" ? Language::Chinese : Language::English);
  }
  rest.insert(rest.end(), word, words.end());
  return rest;
}

Error unknown_option(const Command& command, const std::string& word) {
  Strings names{"--help", "--lang"};
  for (const Option& option : command.options) names.push_back(option.name);
  if (command.takes_program) append(names, toolchain::flag_names());
  const std::string name = word.substr(0, word.find('='));
  std::string problem = tr("unknown option {}", "未知的选项 {}", name);
  if (command.takes_program && !nearest_name(name, names)) {
    return {tr("{}; the program's own arguments go after --", "{}；程序自己的参数请写在 -- 之后",
               problem)};
  }
  return {with_suggestion(problem, name, names)};
}

// Returns the words that are not among the command's options, in order.
Result<Strings> apply_options(const Command& command, Strings words) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Option& option : command.options) {
    const auto apply = [&option](const std::string& value) {
      const Result<> applied = option.apply(value);
      if (!applied) throw CLI::ValidationError(option.name + ' ' + value, applied.error().message);
    };
    CLI::Option* added =
        option.value_name.empty() ? parser.add_flag(option.name) : parser.add_option(option.name);
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->each(apply);

    auto at = std::ranges::find(words, option.name);
    if (at != words.end() && !option.usual_number.empty() &&
        (at + 1 == words.end() || at[1].find_first_not_of("0123456789") != std::string::npos)) {
      at = words.insert(at + 1, option.usual_number) - 1;
    }
    if (at != words.end() && !option.value_name.empty() &&
        (at + 1 == words.end() || at[1].empty() || at[1].starts_with("--"))) {
      return failure(
          tr("{} needs a value: {}", "{} 后面缺少取值：{}", option.name, option.value_name));
    }
  }
  try {
    std::ranges::reverse(words);
    parser.parse(words);
  } catch (const CLI::Error& error) {
    return failure(error.what());
  }
  return parser.remaining();
}

bool asks_for_help(const Strings& words) {
  const auto end = std::ranges::find(words, "--");
  return std::any_of(words.begin(), end,
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

Error unknown_command(const std::vector<Command>& commands, const std::string& word) {
  const std::string problem = tr("unknown command '{}'", "未知的命令“{}”", word);
  if (toolchain::is_source_name(word)) {
    return {tr("{}. Did you mean `warplab run {}`?", "{}。你是不是想用 `warplab run {}`？", problem,
               word)};
  }
  // What other tools call these.
  static const std::map<std::string, std::string> kSynonyms{
      {"build", "run"},   {"compile", "run"},    {"exec", "run"},
      {"gdb", "debug"},   {"memcheck", "check"}, {"sanitize", "check"},
      {"ncu", "profile"}, {"nvprof", "profile"}, {"tune", "profile"}};
  const auto synonym = kSynonyms.find(word);
  Strings names{"--help", "--version"};
  for (const Command& command : commands) names.push_back(command.name);
  return {with_suggestion(problem, synonym != kSynonyms.end() ? synonym->second : word, names)};
}

// What follows `python` or a script is its own, as it would be without warplab in front.
Result<Strings> with_python_set_apart(const Command& command, Strings words) {
  const auto takes_value = [&](const std::string& word) {
    const auto option = std::ranges::find(command.options, word, &Option::name);
    return option != command.options.end() && !option->value_name.empty() &&
           option->usual_number.empty();
  };
  auto first = words.begin();
  while (first != words.end() && *first != "--" &&
         (first->starts_with('-') || first->find_first_not_of("0123456789") == std::string::npos))
    first += takes_value(*first) && first + 1 != words.end() ? 2 : 1;
  if (!command.takes_program || first == words.end()) return words;

  // With a divider, the options between the program and that are warplab's.
  const auto is_warplabs = [&](const std::string& word) {
    return word == "--" ||
           std::ranges::count(command.options, word.substr(0, word.find('=')), &Option::name) != 0;
  };
  const bool is_divided =
      std::find(first, words.end(), "--") != words.end() && *first != "--" && is_warplabs(first[1]);
  if (first->ends_with(".py") && !(is_divided && is_executable(*first))) {
    if (!is_file(*first)) return failure(tr("{}: no such file", "{}：没有这个文件", *first));
    const std::optional<Path> python = toolchain::find_python();
    if (!python) return failure(tr("python was not found", "找不到 python"));
    const std::string script = std::exchange(*first, *python);
    if (is_divided) {
      words.insert(std::find(first, words.end(), "--") + 1, script);
    } else {
      words.insert(first + 1, {"--", script});
    }
  } else if (toolchain::is_python_command(*first) && !is_divided) {
    words.insert(first + 1, "--");
  }
  return words;
}

Result<int> dispatch(Strings words, const std::vector<Command>& commands) {
  if (words.empty()) {
    std::fputs(overview(commands).c_str(), stderr);
    return kFailureStatus;
  }
  if (words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::string name = words.front();
  if (name == "--version" || name == "--help" || name == "-h") {
    fmt::print("{}", name == "--version" ? "warplab " WARPLAB_VERSION "\n" : overview(commands));
    return 0;
  }

  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) return std::unexpected(unknown_command(commands, name));
  const Result<Strings> divided = with_python_set_apart(*command, {words.begin() + 1, words.end()});
  if (!divided) return std::unexpected(divided.error());
  words = *divided;
  if (asks_for_help(words)) {
    fmt::print("{}", help_for(*command));
    return 0;
  }
  const Result<Arguments> arguments = parse_arguments(*command, words);
  if (!arguments) return std::unexpected(arguments.error());
  return command->execute(*arguments);
}

}  // namespace

Result<Arguments> parse_arguments(const Command& command, const Strings& words) {
  Arguments arguments;
  const auto divider = command.takes_program ? std::ranges::find(words, "--") : words.end();
  if (divider != words.end()) arguments.for_program.assign(divider + 1, words.end());
  const Result<Strings> others = apply_options(command, {words.begin(), divider});
  if (!others) return std::unexpected(others.error());

  for (std::span<const std::string> rest = *others; !rest.empty();) {
    const Result<std::size_t> taken =
        command.takes_program ? toolchain::take_flag(rest, arguments.flags) : 0;
    if (!taken) return std::unexpected(taken.error());
    if (*taken == 0) {
      const std::string& word = rest.front();
      if (word.starts_with('-')) return std::unexpected(unknown_option(command, word));
      if (command.operands.empty()) {
        return failure(tr("unexpected '{}'; see `warplab {} --help`",
                          "多余的参数“{}”；见 `warplab {} --help`", word, command.name));
      }
      arguments.words.push_back(word);
    }
    rest = rest.subspan(std::max<std::size_t>(*taken, 1));
  }
  // As in `warplab check -- ctest -j4`.
  if (arguments.words.empty() && !arguments.for_program.empty()) {
    arguments.words = {arguments.for_program.front()};
    arguments.for_program.erase(arguments.for_program.begin());
  }
  return arguments;
}

int run_command_line(std::string_view name, const Strings& words, MakeCommands make_commands) {
  const auto act = [&](const Strings& rest) {
    return is_called_as_nvcc(name) ? stand_in_for_nvcc(rest) : dispatch(rest, make_commands());
  };
  const Result<Strings> rest = take_language(words);
  const Result<int> status = rest ? act(*rest) : std::unexpected(rest.error());
  if (!status) Terminal().show({report::Severity::Error, status.error().message});
  return status.value_or(kFailureStatus);
}

}  // namespace warplab::cli
