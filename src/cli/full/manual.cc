// The man page and the shell's completion, both written from the commands' own definitions.
#include <fmt/format.h>

#include "cli/full/commands.h"
#include "gpu/catalogue.h"
#include "support/language.h"

namespace warplab::cli {
namespace {

std::string as_roff(const std::string& text) {
  // A line that starts with a dot or an apostrophe would be a request.
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "\n", " ");
}

std::string roff_item(const std::string& name, const std::string& value, const std::string& text) {
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", as_roff(name), as_roff(value),
                     as_roff(text));
}

std::string manual_page() {
  std::string page = fmt::format(
      ".TH WARPLAB 1\n.nh\n.ad l\n.SH {}\nwarplab, warplab\\-nvcc \\- {}\n.SH {}\n"
      ".B warplab\n{}\n.br\n.B warplab\\-nvcc\n{}\n.SH {}\n{}\n.PP\n{}\n",
      tr("NAME", "名称"),
      tr("run, debug and tune CUDA C++ without a GPU", "不需要 GPU，也能运行、调试和调优 CUDA C++"),
      tr("SYNOPSIS", "概要"), tr("COMMAND [options]", "命令 [选项]"),
      tr("[nvcc's arguments]", "[nvcc 的参数]"), tr("DESCRIPTION", "描述"),
      as_roff(
          tr("warplab compiles CUDA C++ with nvcc or clang, and executes its PTX on the CPU. "
             "warplab-nvcc stands in for nvcc, and the programs that it links run by themselves.",
             "warplab 用 nvcc 或 clang 编译 CUDA C++，并在 CPU 上执行其 PTX。"
             "warplab-nvcc 可以替代 nvcc，它链接出的程序可以直接运行。")),
      as_roff(notes_on_programs().substr(1)));
  const Option language = language_option();
  page += roff_item(language.name, language.value_name, language.help);

  page += fmt::format(".SH {}\n", tr("COMMANDS", "命令"));
  for (const Command& command : all_commands()) {
    page += fmt::format(".SS {}\n{}\n", as_roff("warplab " + command.name + ' ' + command.operands),
                        as_roff(command.summary));
    for (const Option& option : command.options) {
      page += roff_item(option.name, option.value_name, option.help);
    }
  }
  return page + fmt::format(".SH {}\n{}\n", tr("SEE ALSO", "另见"),
                            as_roff(tr("The pages in share/doc/warplab/docs, under the prefix that "
                                       "warplab is installed in.",
                                       "warplab 安装目录下 share/doc/warplab/docs 中的文档。")));
}

// Of "nvcc|clang|PATH" or "[init|check] [DIR]", the choices that are typed as they stand.
Strings choices_in(const std::string& usage) {
  const Strings words = split(usage, " ");
  Strings choices = words.empty() ? Strings() : split(words.front(), "[|]");
  std::erase_if(choices, [](const std::string& choice) {
    return choice.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos;
  });
  return choices;
}

// Cases for "COMMAND:PREVIOUS_WORD:CURRENT_WORD". No words leaves it to the shell's file names.
std::string completion_cases(const Command& command) {
  std::string cases;
  const auto add = [&](const std::string& pattern, const Strings& words) {
    cases +=
        fmt::format("    {}:{}) words='{}' ;;\n", command.name, pattern, fmt::join(words, " "));
  };
  std::vector<Option> options = command.options;
  options.push_back(language_option());
  Strings names{"--help"};
  for (const Option& option : options) {
    names.push_back(option.name);
    Strings values = choices_in(option.value_name);
    if (option.name == "--gpu") {
      for (const gpu::Gpu& card : gpu::catalogue()) values.emplace_back(card.name);
    }
    if (!values.empty()) add(option.name + ":*", values);
  }
  add("*:-*", names);
  if (const Strings actions = choices_in(command.operands); !actions.empty()) {
    add(command.name + ":*", actions);
  }
  return cases;
}

std::string completion_script() {
  Strings names{"help", "--help", "--version"};
  std::string cases;
  for (const Command& command : all_commands()) {
    names.push_back(command.name);
    cases += completion_cases(command);
  }
  return fmt::format(R"(# Written by `warplab completion`.
_warplab() {{
  local command='' words='' current=${{COMP_WORDS[COMP_CWORD]}}
  [ "$COMP_CWORD" -gt 1 ] && command=${{COMP_WORDS[1]}}
  case $command:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in
    :* | help:*) words='{}' ;;
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _warplab warplab
)",
                     fmt::join(names, " "), cases);
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = tr("print the man page; read it with `warplab manual | man -l -`",
                        "输出手册页；可以用 `warplab manual | man -l -` 阅读"),
          .execute = [](const Arguments&) -> Result<int> {
            fmt::print("{}", manual_page());
            return 0;
          }};
}

Command completion_command() {
  return {.name = "completion",
          .operands = "bash|zsh",
          .summary = tr("print a script that completes commands and options in the shell",
                        "输出一段脚本，用于在 shell 中补全命令和选项"),
          .execute = [](const Arguments& arguments) -> Result<int> {
            const bool is_zsh = arguments.words == Strings{"zsh"};
            if (!is_zsh && arguments.words != Strings{"bash"}) {
              return failure(tr("name the shell: bash or zsh", "请指定 shell：bash 或 zsh"));
            }
            fmt::print("{}{}", is_zsh ? "autoload -U +X bashcompinit && bashcompinit\n" : "",
                       completion_script());
            return 0;
          }};
}

}  // namespace warplab::cli
