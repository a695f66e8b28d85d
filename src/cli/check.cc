#include <algorithm>
#include <map>
#include <memory>
#include <tuple>

#include "cli/options.h"
#include "cli/session.h"
#include "report/finding_json.h"
#include "report/render/finding_text.h"
#include "report/render/sarif.h"
#include "report/source_file.h"
#include "report/suppressions.h"
#include "storage/files.h"

namespace warplab::cli {
namespace {

using report::Finding;

// More would bury the first, which is the one to fix.
constexpr std::size_t kMostPrintedFindings = 100;

// The process is still there, since it waits for each of its findings to be printed.
std::string command_line_of(pid_t process) {
  std::string words = read_file(fmt::format("/proc/{}/cmdline", process)).value_or("");
  if (words.ends_with('\0')) words.pop_back();
  std::ranges::replace_if(words, [](unsigned char letter) { return letter < ' '; }, ' ');
  return words;
}

class CheckReporter final : public Reporter {
 public:
  CheckReporter(bool strict, std::string main_file)
      : strict_(strict), main_file_(std::move(main_file)) {}

  void receive(const report::Record& record, Outputs& outputs) override {
    const auto* finding = std::get_if<Finding>(&record);
    if (finding == nullptr) return;
    if (finding->suppressed) {
      ++suppressed_;
      return;
    }
    if (repeats_another_process(*finding, outputs.descendant)) {
      ++repeats_;
      return;
    }
    findings_.push_back(*finding);
    report::Json json = report::finding_json(*finding);
    std::string heading;
    if (outputs.descendant) {
      const std::string program = command_line_of(*outputs.descendant);
      json["program"] = program;
      heading = tr("In `{}`:\n", "在 `{}` 中：\n", program);
    }
    outputs.json.add_finding(report::to_line(json));
    if (findings_.size() <= kMostPrintedFindings) {
      outputs.terminal.print(heading + report::to_text(*finding, style(outputs)));
    }
  }

  int finish(int program_status, Outputs& outputs) override {
    explain_omissions(outputs);
    using enum report::Coverage;
    const std::string summary =
        report::summary_of(findings_, suppressed_,
                           !outputs.shortfall                                ? Whole
                           : outputs.shortfall->reason == report::kUnwatched ? SomeLaunches
                                                                             : CutShort);
    outputs.terminal.print(fmt::format("warplab check: {}\n", summary));
    outputs.json.set_field("suppressed", std::to_string(suppressed_));
    if (outputs.html) outputs.write_page(report::findings_page(findings_, summary, style(outputs)));
    if (outputs.sarif) {
      const report::Json log =
          report::sarif_log(findings_, outputs.shortfall, main_file_, style(outputs));
      outputs.sarif->write(report::to_line(log) + "\n");
    }
    const bool fails =
        strict_ ? !findings_.empty() : std::ranges::any_of(findings_, &Finding::is_error);
    return fails ? kFindingsStatus : program_status;
  }

 private:
  // One bug in a library shows in every test that calls it.
  bool repeats_another_process(const Finding& finding, std::optional<pid_t> process) {
    if (finding.where.line == 0) return false;
    const auto key = std::tuple(finding.kind, finding.where.file, finding.where.line);
    return first_seen_in_.try_emplace(key, process).first->second != process;
  }

  void explain_omissions(Outputs& outputs) const {
    if (repeats_ != 0) {
      outputs.show({report::Severity::Note,
                    tr("findings that other processes repeated, and that are listed once: {}",
                       "其他进程中重复出现、只列出一次的检查结果：{} 个", repeats_)});
    }
    if (findings_.size() > kMostPrintedFindings) {
      outputs.terminal.show(
          {report::Severity::Note,
           tr("only the first {} of {} findings are printed; --json, --html and --sarif hold all",
              "只显示了前 {} 个检查结果，共 {} 个；--json、--html 和 --sarif 中包含全部结果",
              kMostPrintedFindings, findings_.size())});
    }
  }

  report::TextStyle style(const Outputs& outputs) const {
    return {outputs.source, folder_, outputs.terminal.has_colour()};
  }

  bool strict_;
  std::string main_file_;
  std::string folder_ = real_path(".");
  std::vector<Finding> findings_;
  std::map<std::tuple<report::FindingKind, std::string, u32>, std::optional<pid_t>> first_seen_in_;
  u64 suppressed_ = 0;
  u64 repeats_ = 0;
};

Option suppressions_option(std::string& into) {
  return {"--suppressions", "FILE",
          tr("accept the findings that this file lists", "忽略这个文件中列出的检查结果"),
          [&into](const std::string& file) -> Result<> {
            const Result<std::string> bytes = read_file(file);
            if (!bytes) return std::unexpected(bytes.error());
            const std::string text = report::decode_source(*bytes);
            if (const auto parsed = report::Suppressions::parse(text); !parsed) {
              return failure(fmt::format("{}:{}", file, parsed.error().message));
            }
            into += text + '\n';
            return {};
          }};
}

Result<int> run_check(const ProgramOptions& options, const Arguments& arguments) {
  const std::string& sarif = options.sarif;
  if (!sarif.empty() && (sarif == "-" || sarif == options.json || sarif == options.html)) {
    return failure(tr("--sarif needs a file of its own", "--sarif 需要一个单独的文件"));
  }
  CheckReporter reporter(options.strict, arguments.words.empty() ? "" : arguments.words.front());
  return run_session(options, arguments, reporter);
}

}  // namespace

Command check_command() {
  const auto options = std::make_shared<ProgramOptions>(report::Command::Check);
  Command command =
      program_command(*options, tr("run a CUDA program and report its bugs, by thread and line",
                                   "运行 CUDA 程序，并指出错误所在的线程和代码行"));
  command.options.push_back(text_option("--sarif", "FILE",
                                        tr("write the findings as SARIF, for CI annotations",
                                           "把检查结果写成 SARIF，供 CI 在代码上标注"),
                                        options->sarif));
  command.options.push_back(suppressions_option(options->settings.suppressions));
  command.execute = [options](const Arguments& arguments) {
    return run_check(*options, arguments);
  };
  return command;
}

}  // namespace warplab::cli
