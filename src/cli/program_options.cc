#include "cli/program_options.h"

#include <cstdlib>

#include "cli/options.h"
#include "support/environment.h"

namespace warplab::cli {
namespace {

constexpr u32 kMostJobs = 1024;

Option timeout_option(std::optional<std::chrono::duration<double>>& into) {
  return {"--timeout", "SECONDS",
          tr("stop the program after this long, and exit with 124",
             "程序运行超过这么久就终止它，并以 124 退出"),
          [&into](const std::string& value) -> Result<> {
            char* end = nullptr;
            const double seconds = std::strtod(value.c_str(), &end);
            if (*end != '\0' || !(seconds > 0)) {
              return failure(tr("expected a number of seconds above 0", "应为大于 0 的秒数"));
            }
            into = std::chrono::duration<double>(seconds);
            return {};
          }};
}

Option no_reuse_option(report::Reuse& into) {
  return {"--no-reuse", "",
          tr("run every launch, even one that repeats an earlier one exactly",
             "执行每一次启动，即使它与此前的某次完全相同"),
          [&into](const std::string& /*value*/) {
            into = report::Reuse::Off;
            return Result<>();
          }};
}

void add_focus_options(std::vector<Option>& options, report::Settings& settings) {
  report::Focus& focus = settings.focus;
  const bool watches = settings.command != report::Command::Run;
  options.push_back({"--thread", "BLOCK:THREAD",
                     tr("keep only this thread's printf; each is x[,y,z]",
                        "只保留这个线程的 printf 输出；两者都写作 x[,y,z]"),
                     [&focus](const std::string& value) -> Result<> {
                       focus.thread = report::GridThread::parse(value);
                       if (focus.thread) return {};
                       return failure(tr("expected a block and a thread, such as 3:17 or 1,2:0,5",
                                         "应为线程块和线程，例如 3:17 或 1,2:0,5"));
                     }});
  options.push_back(text_option(
      "--kernel", "NAME",
      watches ? tr("watch only kernels with this in their name", "只观察名字包含它的核函数")
              : tr("with --thread, only in kernels with this in their name",
                   "配合 --thread，只看名字包含它的核函数"),
      focus.kernel));
  // A second name would leave the first unwatched.
  options.back().apply = [&focus](const std::string& name) -> Result<> {
    if (!focus.kernel.empty() && focus.kernel != name) {
      return failure(tr("only one name can be given; use a part that both names have",
                        "只能指定一个名字；请使用两个名字共有的部分"));
    }
    focus.kernel = name;
    return {};
  };
  options.push_back(count_option("--launch",
                                 watches
                                     ? tr("watch only the Nth launch of those, counting from 1",
                                          "只观察其中的第 N 次启动（从 1 数起）")
                                     : tr("with --thread, only in the Nth launch, counting from 1",
                                          "配合 --thread，只看第 N 次启动（从 1 数起）"),
                                 focus.launch, 1));
  options.push_back(switch_option("--trace",
                                  tr("with --thread, print its lines, variables, loads and stores",
                                     "配合 --thread，打印它执行的代码行、变量和读写的值"),
                                  focus.trace));
  options.push_back({"--lines", "LIST",
                     tr("trace only these lines, such as 12-20,31", "只跟踪这些行，例如 12-20,31"),
                     [&focus](const std::string& value) -> Result<> {
                       focus.lines = value;
                       focus.trace = true;
                       if (report::Focus::are_lines(value)) return {};
                       return failure(tr("expected lines and ranges, such as 12-20,31",
                                         "应为行号或范围，例如 12-20,31"));
                     }});
}

}  // namespace

ProgramOptions::ProgramOptions(report::Command command)
    : compiler(environment_variable("WARPLAB_COMPILER")) {
  const report::Settings inherited = report::Settings::from_environment();
  settings = {.command = command,
              .gpu = inherited.gpu,
              .gpus = inherited.gpus,
              .jobs = inherited.jobs,
              .reuse = inherited.reuse,
              .language = language()};
}

Command program_command(ProgramOptions& options, std::string summary) {
  Command command{
      .name = std::string(report::name_of(options.settings.command)),
      .operands = tr("FILE.cu...|PROGRAM|python [compiler flags] [-- program arguments]",
                     "文件.cu...|程序|python [编译选项] [-- 程序参数]"),
      .summary = std::move(summary),
      .options =
          {gpu_option(options.settings.gpu),
           count_option(
               "--gpus",
               tr("how many such cards the machine has (default 1)", "模拟的显卡数量（默认 1）"),
               options.settings.gpus, 1, report::kMostGpus),
           compiler_option(options.compiler),
           count_option("--jobs",
                        tr("CPU threads for kernels (default: one for each core)",
                           "运行核函数的 CPU 线程数（默认每个核心一个）"),
                        options.settings.jobs, 1, kMostJobs),
           no_reuse_option(options.settings.reuse), timeout_option(options.timeout),
           count_option("--max-instructions",
                        tr("stop after this many warp instructions, and exit with 124",
                           "执行这么多条线程束指令后终止程序，并以 124 退出"),
                        options.settings.max_instructions, 1),
           count_option("--max-launches",
                        tr("stop after this many kernel launches, and exit with 124",
                           "启动这么多次核函数后终止程序，并以 124 退出"),
                        options.settings.max_launches, 1),
           count_option("--max-memory",
                        tr("stop the program once it has filled this many MiB (default: most of "
                           "what is free)",
                           "程序占用的内存超过这么多 MiB 就终止它（默认为空闲内存的大部分）"),
                        options.max_memory, 1),
           json_option(options.json),
           text_option("--html", "FILE",
                       tr("write the report as one web page", "把报告写成单个网页"), options.html),
           switch_option("--strict", tr("with check, fail on warnings too", "check 时警告也算失败"),
                         options.strict),
           switch_option("--framework",
                         tr("watch PyTorch's own kernels as closely as yours",
                            "像对待你自己的核函数一样，仔细观察 PyTorch 自带的核函数"),
                         options.settings.watches_framework)},
      .takes_program = true};
  add_focus_options(command.options, options.settings);
  return command;
}

Result<> check_focus(const report::Settings& settings) {
  const report::Focus& focus = settings.focus;
  if (focus.thread || focus == settings.watched_launches()) return {};
  return failure(tr("{} needs a thread, as in --thread 0:0", "{} 需要指定线程，例如 --thread 0:0",
                    !focus.lines.empty() ? "--lines"
                    : focus.trace        ? "--trace"
                    : focus.launch != 0  ? "--launch"
                                         : "--kernel"));
}

}  // namespace warplab::cli
