#include "cli/session.h"

#include <unistd.h>

#include <cstdlib>
#include <future>

#include "cli/options.h"
#include "cli/shortfall.h"
#include "report/json_fields.h"
#include "toolchain/build.h"
#include "toolchain/elf_file.h"
#include "toolchain/process/capture.h"
#include "toolchain/process/interruption.h"
#include "toolchain/process/usage.h"
#include "toolchain/sources/sources.h"

namespace warplab::cli {
namespace {

using namespace std::chrono_literals;
using report::Severity;

// For a program that is stopped to write out what it has printed.
constexpr double kGraceSeconds = 1;

class Session {
 public:
  Session(const ProgramOptions& options, const Arguments& arguments, const gpu::Gpu& card,
          Reporter& reporter)
      : options_(options), arguments_(arguments), card_(card), reporter_(reporter) {}

  Result<int> run() {
    const Result<toolchain::Exit> exit = build_and_run();
    if (!exit) give_up(exit.error());
    int status = reporter_.finish(exit ? exit->status : kFailureStatus, outputs_);
    if (exit && exit->cap == toolchain::Cap::Time) status = kTimeoutStatus;
    // A test runner has a status of its own for a process that was stopped.
    if (status == 0 && outputs_.shortfall && outputs_.shortfall->reason == report::kAtLaunchLimit)
      status = kTimeoutStatus;
    if (status == 0 && outputs_.shortfall && outputs_.shortfall->reason == report::kLostFindings)
      status = kFailureStatus;
    if (!exit || exit->cap == toolchain::Cap::Memory || ending_.unsupported)
      status = kFailureStatus;
    if (toolchain::interruption() != 0) status = 128 + toolchain::interruption();
    outputs_.terminal.clear_progress();

    Result<> written = outputs_.json.finish(status, outputs_.shortfall);
    for (std::optional<OutputFile>* file : {&outputs_.html, &outputs_.sarif}) {
      if (written && *file) written = (*file)->close();
    }
    return written ? Result<int>(status) : std::unexpected(written.error());
  }

 private:
  // The files still get their reports, which would only be noise on the terminal.
  void give_up(const Error& error) {
    const bool interrupted = toolchain::interruption() != 0;
    if (!interrupted) outputs_.show({Severity::Error, error.message});
    outputs_.terminal.mute();
    outputs_.shortfall = {interrupted ? "interrupted" : "not-started",
                          tr("the program never ran: {}", "程序没有运行：{}", error.message)};
  }

  Result<> open_outputs() {
    std::optional<OutputFile> json;
    for (const auto& [name, file] : {std::pair(options_.json, &json),
                                     {options_.html, &outputs_.html},
                                     {options_.sarif, &outputs_.sarif}}) {
      if (name.empty()) continue;
      Result<OutputFile> opened = OutputFile::open(name);
      if (!opened) return std::unexpected(opened.error());
      *file = std::move(*opened);
      if (file != &json) continue;
      outputs_.json =
          JsonReport(std::move(*json), report::name_of(options_.settings.command), card_.name);
    }
    return {};
  }

  Result<toolchain::Exit> build_and_run() {
    if (const Result<> opened = open_outputs(); !opened) return std::unexpected(opened.error());
    const std::string& first = arguments_.words.front();
    const Result<toolchain::Program> program =
        is_for_compiler(first) ? compile() : toolchain::existing_program(first);
    return program ? execute(*program) : std::unexpected(program.error());
  }

  Result<toolchain::Program> compile() {
    const Result<Tools> tools = find_tools(options_.compiler);
    if (!tools) return std::unexpected(tools.error());

    toolchain::BuildRequest request{arguments_.words, arguments_.flags, card_.compute_capability(),
                                    options_.settings.command == report::Command::Check};
    // A trace names variables, but a profile must count the code as it is.
    request.flags.device_debug |=
        options_.settings.focus.trace && options_.settings.command != report::Command::Profile;
    auto building = std::async(toolchain::kAside, [&] {
      return toolchain::build(request, *tools->compiler, tools->cache);
    });
    for (int seconds = 1; building.wait_for(1s) == std::future_status::timeout; ++seconds) {
      outputs_.terminal.show_progress(tr("compiling with {}, {} s", "正在用 {} 编译，已用 {} 秒",
                                         tools->compiler->facts().title(), seconds));
    }
    const Result<toolchain::Build> build = building.get();
    if (!build) return std::unexpected(build.error());

    outputs_.terminal.print(build->diagnostics);
    if (!build->diagnostics.empty())
      outputs_.json.set_field("compiler_output", report::to_line(build->diagnostics));
    if (!build->program) outputs_.compiler_errors = build->diagnostics;
    for (const report::Message& message : build->messages) outputs_.show(message);
    return build->program;
  }

  Result<toolchain::Exit> execute(const toolchain::Program& program) {
    report::Settings settings = options_.settings;
    settings.gpu = card_.name;
    // A script compiles its own operators.
    if (!options_.compiler.empty()) setenv("WARPLAB_COMPILER", options_.compiler.c_str(), 1);
    // A profile has a fuller record of its own for each launch.
    settings.wants_launches |= settings.command != report::Command::Profile &&
                               (outputs_.json.is_wanted() || outputs_.html.has_value());
    settings.wants_progress = outputs_.terminal.is_interactive();

    // A simulated card often has more memory than the host, which the system would mend by killing
    // some process without a word.
    ending_.limits = {.seconds = options_.timeout.value_or(0s).count(),
                      .memory_bytes = options_.max_memory != 0
                                          ? u64{options_.max_memory} << 20
                                          : toolchain::memory_to_spare() / 10 * 9,
                      .grace_seconds = kGraceSeconds};
    toolchain::ProgramRun run{arguments_.for_program, settings, {}, ending_.limits};
    if (options_.json == "-" || options_.html == "-") run.streams[STDOUT_FILENO] = STDERR_FILENO;
    run.on_record = [this](const report::Record& record, std::optional<pid_t> descendant) {
      outputs_.descendant = descendant;
      receive(record);
    };
    const Result<toolchain::ProgramEnd> end = toolchain::run_program(program, run);
    if (!end) return std::unexpected(end.error());
    ending_.exit = end->exit;
    ending_.interruption = toolchain::interruption();
    outputs_.shortfall = shortfall_of(ending_, *end->tally);
    explain_shortfall();
    explain_unwatched(*end->tally);
    return ending_.exit;
  }

  void receive(const report::Record& record) {
    ending_.unsupported |= std::holds_alternative<report::Unsupported>(record);
    if (const auto message = report::message_in(record)) {
      outputs_.show(*message);
    } else if (const auto* launch = std::get_if<report::Launch>(&record)) {
      outputs_.json.add_launch(*launch);
    } else if (const auto* progress = std::get_if<report::Progress>(&record)) {
      show(*progress);
    }
    reporter_.receive(record, outputs_);
  }

  void show(const report::Progress& progress) {
    if (progress.finished()) {
      outputs_.terminal.clear_progress();
      return;
    }
    const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
    outputs_.terminal.show_progress(tr("{}: {} of {} blocks, {:.0f}%",
                                       "{}：已完成 {} / {} 个线程块，{:.0f}%", progress.kernel,
                                       progress.done, progress.total, 100 * share));
  }

  void explain_shortfall() {
    if (!outputs_.shortfall) return;
    if (ending_.was_killed()) {
      outputs_.show({Severity::Error, outputs_.shortfall->text});
    } else if (outputs_.shortfall->reason == report::kAtLaunchLimit) {
      outputs_.show({Severity::Warning, outputs_.shortfall->text});
    } else if (options_.settings.command == report::Command::Check) {
      // The runtime has told of the cause. Only check goes on to give a verdict.
      outputs_.terminal.show({Severity::Note, outputs_.shortfall->text});
    }
  }

  void explain_unwatched(const report::Tally& tally) {
    const u64 unwatched = tally.unwatched_launches();
    if (unwatched == 0) return;
    outputs_.json.set_field("unwatched_launches", std::to_string(unwatched));
    const std::string text = unwatched_text(options_.settings.watched_launches(), tally);
    outputs_.show({unwatched == tally.launches() ? Severity::Warning : Severity::Note, text});
    // A profile says nothing of the other launches, but a check would pass for one of them all.
    if (options_.settings.command == report::Command::Check && !outputs_.shortfall)
      outputs_.shortfall = {report::kUnwatched, text};
  }

  const ProgramOptions& options_;
  const Arguments& arguments_;
  const gpu::Gpu& card_;
  Reporter& reporter_;
  // Destroyed after the outputs, since that is when an interruption ends this process.
  toolchain::Interruptible interruptible_;
  Outputs outputs_;
  Ending ending_{.max_instructions = options_.settings.max_instructions};
};

}  // namespace

bool is_for_compiler(const std::string& word) {
  if (toolchain::is_source_name(word) || toolchain::is_linker_input_name(word)) return true;
  if (word.starts_with("/dev/")) return true;
  return is_file(word) && !is_executable(word) && !toolchain::read_elf(word);
}

Result<> check_operands(const Arguments& arguments) {
  const Strings& words = arguments.words;
  if (words.empty()) {
    return failure(tr("name a .cu file or a program to run", "请指定要运行的 .cu 文件或程序"));
  }
  for (std::size_t index = 1; index < words.size(); ++index) {
    const bool is_input =
        toolchain::is_source_name(words[index]) || toolchain::is_linker_input_name(words[index]);
    if (is_input && is_for_compiler(words.front())) continue;
    return failure(
        tr("unexpected '{0}'; the program's own arguments go after --, as in `{1} -- {0}`",
           "多余的参数“{0}”；程序自己的参数请写在 -- 之后，例如 `{1} -- {0}`", words[index],
           words.front()));
  }
  if (!arguments.flags.phase.empty() || arguments.flags.shared) {
    return failure(tr("-{} does not make a program to run; leave it out",
                      "-{} 不会生成可运行的程序；请去掉它",
                      arguments.flags.shared ? "shared" : arguments.flags.phase));
  }
  return {};
}

void Outputs::write_page(const report::HtmlPage& page) {
  if (!html) return;
  const std::string notice = shortfall
                                 ? tr("This report is incomplete: {}\n{}", "这份报告不完整：{}\n{}",
                                      shortfall->text, compiler_errors)
                                 : "";
  html->write(report::to_html(page, notice));
}

Result<int> run_session(const ProgramOptions& options, const Arguments& arguments,
                        Reporter& reporter) {
  const Result<const gpu::Gpu*> card = card_named(options.settings.gpu);
  if (!card) return std::unexpected(card.error());
  if (const Result<> sound = check_operands(arguments); !sound) {
    return std::unexpected(sound.error());
  }
  if (const Result<> sound = check_focus(options.settings); !sound) {
    return std::unexpected(sound.error());
  }
  if (!options.json.empty() && options.json == options.html) {
    return failure(tr("--json and --html name the same file", "--json 和 --html 指向了同一个文件"));
  }
  return Session(options, arguments, **card, reporter).run();
}

}  // namespace warplab::cli
