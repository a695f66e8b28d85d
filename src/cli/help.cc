#include "cli/command.h"
#include "report/render/table.h"
#include "support/language.h"

namespace warplab::cli {

std::string overview(const std::vector<Command>& commands) {
  std::vector<report::Row> rows;
  rows.reserve(commands.size());
  for (const Command& command : commands) rows.push_back({command.name, command.summary});
  return tr(
      "warplab runs, debugs and tunes CUDA C++ without a GPU.\n\n"
      "Usage: warplab COMMAND [options]\n\n{}\n"
      "Start with `warplab run FILE.cu`. `warplab COMMAND --help` lists a command's options.\n",
      "warplab：不需要 GPU，也能运行、调试和调优 CUDA C++。\n\n"
      "用法：warplab 命令 [选项]\n\n{}\n"
      "可以从 `warplab run 文件.cu` 开始。`warplab 命令 --help` 会列出该命令的选项。\n",
      report::format_table(rows, "  "));
}

std::string help_for(const Command& command) {
  std::vector<report::Row> rows;
  rows.reserve(command.options.size() + 1);
  for (const Option& option : command.options) {
    rows.push_back({option.name + ' ' + option.value_name, option.help});
  }
  const Option language = language_option();
  rows.push_back({language.name + ' ' + language.value_name, language.help});
  const std::string text =
      tr("warplab {0}: {1}\n\nUsage: warplab {0} [options]{2}\n\n{3}",
         "warplab {0}：{1}\n\n用法：warplab {0} [选项]{2}\n\n{3}", command.name, command.summary,
         command.operands.empty() ? "" : ' ' + command.operands, report::format_table(rows, "  "));
  return command.takes_program ? text + notes_on_programs() : text;
}

std::string notes_on_programs() {
  return tr(
      "\nCompiler flags are nvcc's, with either compiler: -O3 -std=c++17 -DN=64 -Iinclude -G\n"
      "-arch=sm_80 -rdc=true. A PROGRAM that is already built must use -cudart shared.\n"
      "The exit status is the program's own, except: 1 when check finds an error, 124 on\n"
      "--timeout, and 125 when warplab could not do its job.\n",
      "\n无论使用哪个编译器，编译选项都按 nvcc 的写法：-O3 -std=c++17 -DN=64 -Iinclude -G\n"
      "-arch=sm_80 -rdc=true。已经编译好的程序必须是用 -cudart shared 构建的。\n"
      "退出状态就是程序自己的退出状态，例外是：check 发现错误时为 1，超时为 124，\n"
      "warplab 无法完成任务时为 125。\n");
}

Option language_option() {
  return {"--lang", "en|zh",
          tr("the language of messages (default: the locale's)",
             "消息使用的语言（默认跟随系统区域设置）")};
}

}  // namespace warplab::cli
