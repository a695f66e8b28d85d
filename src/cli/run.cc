#include <map>
#include <memory>

#include "cli/options.h"
#include "cli/session.h"
#include "report/printable.h"

namespace warplab::cli {
namespace {

std::string as_text(Dim3 extent) {
  return fmt::format("{} × {} × {}", extent.x, extent.y, extent.z);
}

// A run has nothing to add to the program's output, except a page of launches for --html.
class RunReporter final : public Reporter {
 public:
  void receive(const report::Record& record, Outputs& outputs) override {
    const auto* launch = std::get_if<report::Launch>(&record);
    if (launch == nullptr || !outputs.html) return;
    ++launches_[fmt::format("<td>{}<td>{}<td>{}", report::escape_markup(launch->kernel),
                            as_text(launch->grid), as_text(launch->block))];
  }

  int finish(int program_status, Outputs& outputs) override {
    std::string rows;
    for (const auto& [cells, count] : launches_)
      rows += fmt::format("<tr>{}<td>{}\n", cells, count);
    const std::string body = fmt::format(
        "<h1>warplab run</h1>\n<p>{}\n<table><tr>{}\n{}</table>\n",
        tr("The program ended with status {}. For counters and timings, use warplab profile.",
           "程序以状态 {} 结束。要查看计数器和耗时，请使用 warplab profile。", program_status),
        tr("<th>Kernel<th>Grid<th>Block<th>Launches", "<th>核函数<th>网格<th>线程块<th>启动次数"),
        rows);
    outputs.write_page({"warplab run", body});
    return program_status;
  }

 private:
  // By the cells that describe them.
  std::map<std::string, u64> launches_;
};

Option shuffle_option(std::optional<u32>& seed) {
  return {"--shuffle", "[SEED]",
          tr("let warps and blocks drift apart and fill new memory with junk, so that bugs show",
             "让线程束和线程块错开运行，并用垃圾值填充新内存，使错误显现出来"),
          [&seed](const std::string& value) {
            return count_option({}, {}, seed.emplace(), 0).apply(value);
          },
          "1"};
}

}  // namespace

Command run_command() {
  const auto options = std::make_shared<ProgramOptions>(report::Command::Run);
  Command command = program_command(*options, tr("compile a CUDA program and run it on the CPU",
                                                 "编译 CUDA 程序并在 CPU 上运行"));
  command.options.push_back(shuffle_option(options->settings.shuffle));
  command.execute = [options](const Arguments& arguments) {
    RunReporter reporter;
    return run_session(*options, arguments, reporter);
  };
  return command;
}

}  // namespace warplab::cli
