#include "cli/debug/adapter.h"
#include "cli/options.h"
#include "support/language.h"

namespace warplab::cli {

Command debug_command() {
  // The program runs under the checker, whose findings it stops at.
  const auto options = std::make_shared<ProgramOptions>(report::Command::Check);
  const auto speaks_dap = std::make_shared<bool>();
  Command command =
      program_command(*options, tr("stop in a kernel, look at its variables, and step either way",
                                   "在核函数中暂停、查看变量，并向前或向后单步执行"));
  command.name = "debug";
  std::erase_if(command.options, [](const Option& option) {
    return option.name != "--gpu" && option.name != "--gpus" && option.name != "--compiler";
  });
  command.options.push_back(switch_option(
      "--dap",
      tr("speak the Debug Adapter Protocol on standard input and output, for an editor",
         "在标准输入输出上使用调试适配器协议（DAP），供编辑器调用"),
      *speaks_dap));
  command.execute = [options, speaks_dap](const Arguments& arguments) {
    return (*speaks_dap ? serve_dap : debug_in_terminal)(*options, arguments);
  };
  return command;
}

}  // namespace warplab::cli
