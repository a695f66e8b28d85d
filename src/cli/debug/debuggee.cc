#include "cli/debug/debuggee.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "cli/options.h"
#include "cli/session.h"
#include "report/render/finding_text.h"
#include "report/source_file.h"
#include "toolchain/build.h"
#include "toolchain/elf_file.h"
#include "toolchain/process/usage.h"

namespace warplab::cli {
namespace {

// Above those that a program or a shell picks for itself.
constexpr int kProgramsSocket = 201;

// The length of `text` without a last UTF-8 character that is cut short.
std::size_t whole_characters(std::string_view text) {
  for (std::size_t back = 1; back <= std::min<std::size_t>(text.size(), 3); ++back) {
    const int length = std::countl_one(static_cast<u8>(text[text.size() - back]));
    if (length != 1) return std::cmp_greater(length, back) ? text.size() - back : text.size();
  }
  return text.size();
}

Result<toolchain::Program> compile_for_debugging(const ProgramOptions& options, Arguments arguments,
                                                 const gpu::Gpu& card,
                                                 const Debuggee::Print& print) {
  const Result<Tools> tools = find_tools(options.compiler);
  if (!tools) return std::unexpected(tools.error());
  arguments.flags.device_debug = true;
  const Result<toolchain::Build> build =
      toolchain::build({arguments.words, arguments.flags, card.compute_capability(), true},
                       *tools->compiler, tools->cache);
  if (!build) return std::unexpected(build.error());
  if (!build->diagnostics.empty()) print("stderr", build->diagnostics);
  for (const report::Message& message : build->messages) print("console", report::to_text(message));
  return build->program;
}

}  // namespace

Result<std::unique_ptr<Debuggee>> Debuggee::build(const ProgramOptions& options,
                                                  Arguments arguments, bool shares_terminal,
                                                  Print print) {
  const Result<const gpu::Gpu*> card = card_named(options.settings.gpu);
  if (!card) return std::unexpected(card.error());
  if (const Result<> sound = check_operands(arguments); !sound)
    return std::unexpected(sound.error());
  const std::string& first = arguments.words.front();
  const Result<toolchain::Program> program =
      is_for_compiler(first) ? compile_for_debugging(options, arguments, **card, print)
                             : toolchain::existing_program(first);
  if (!program) return std::unexpected(program.error());

  auto debuggee = std::make_unique<Debuggee>();
  debuggee->program_ = *program;
  debuggee->shares_terminal_ = shares_terminal;
  debuggee->print_ = std::move(print);
  debuggee->run_ = {arguments.for_program,
                    options.settings,
                    {},
                    {.memory_bytes = toolchain::memory_to_spare() / 10 * 9}};
  report::Settings& settings = debuggee->run_.settings;
  settings.gpu = (*card)->name;
  settings.debugger = kProgramsSocket;
  const Strings sections =
      toolchain::read_elf(program->executable).value_or(toolchain::ElfFile()).sections;
  settings.debugs_own_code = std::ranges::count(sections, ".nvFatBinSegment") != 0;
  return debuggee;
}

Debuggee::~Debuggee() {
  process_.reset();
  for (const int descriptor : descriptors_) close(descriptor);
}

Result<> Debuggee::start() {
  std::array<int, 2> ends{};
  bool opened = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  if (opened) {
    socket_.emplace(socket_descriptor_ = own(ends[0]));
    run_.streams[kProgramsSocket] = own(ends[1]);
  }
  // What comes in there is meant for the debugger.
  if (!shares_terminal_ || isatty(STDIN_FILENO) == 0)
    run_.streams[STDIN_FILENO] = own(open("/dev/null", O_RDONLY | O_CLOEXEC));
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (shares_terminal_ || !(opened = opened && pipe2(ends.data(), O_CLOEXEC) == 0)) break;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    pipes_.push_back({stream == STDOUT_FILENO ? "stdout" : "stderr", own(ends[0])});
    run_.streams[stream] = own(ends[1]);
  }
  if (!opened) {
    return failure(tr("cannot open a pipe to the program: {}", "无法打开通往程序的管道：{}",
                      std::strerror(errno)));
  }
  run_.on_record = [this](const report::Record& record, std::optional<pid_t>) { show(record); };
  // Ctrl-C is to pause it, and it inherits what is ignored.
  struct sigaction ours{};
  struct sigaction ignored{};
  ignored.sa_handler = SIG_IGN;
  sigaction(SIGINT, shares_terminal_ ? &ignored : nullptr, &ours);
  Result<toolchain::RunningProgram> started = toolchain::RunningProgram::start(program_, run_);
  sigaction(SIGINT, &ours, nullptr);
  if (!started) return std::unexpected(started.error());
  process_.emplace(std::move(*started));
  return {};
}

void Debuggee::show(const report::Record& record) {
  pass_on_output();
  is_unsupported_ |= std::holds_alternative<report::Unsupported>(record);
  if (const auto message = report::message_in(record)) {
    print_("console", report::to_text(*message));
  } else if (const auto* finding = std::get_if<report::Finding>(&record);
             finding && !finding->suppressed) {
    print_("console", report::to_text(*finding, {report::cached_source_lines(), real_path(".")}));
  }
}

void Debuggee::pass_on_output() {
  for (Pipe& pipe : pipes_) {
    // It is as much as a pipe holds.
    std::array<char, 65536> buffer;
    pipe.partial.append(buffer.data(),
                        std::max<ssize_t>(read(pipe.descriptor, buffer.data(), buffer.size()), 0));
    const std::size_t whole = whole_characters(pipe.partial);
    if (whole != 0) print_(pipe.category, pipe.partial.substr(0, whole));
    pipe.partial.erase(0, whole);
  }
}

std::vector<report::Json> Debuggee::attend(std::optional<int> other) {
  std::vector<int> awaited{socket_descriptor_};
  for (const Pipe& pipe : pipes_) awaited.push_back(pipe.descriptor);
  if (other) awaited.push_back(*other);
  const std::optional<toolchain::ProgramEnd> end = process_->attend(awaited);
  std::vector<report::Json> messages;
  while (const std::optional<std::string> line = socket_->receive(false))
    messages.push_back(report::Json::parse(*line, nullptr, /*allow_exceptions=*/false));
  // All that was printed before those messages is in the pipes by now.
  pass_on_output();
  if (!end) return messages;
  const toolchain::Exit& exit = end->exit;
  if (exit.signal != 0) {
    const std::string cause = exit.cap == toolchain::Cap::Memory
                                  ? tr("it had filled the machine's memory", "它占满了机器的内存")
                                  : strsignal(exit.signal);
    print_("console", report::to_text({report::Severity::Error,
                                       tr("the program was killed: {}; host code is gdb's job",
                                          "程序被终止：{}；主机代码请用 gdb 调试", cause)}));
  }
  status = is_unsupported_ ? kFailureStatus : exit.status;
  return messages;
}

}  // namespace warplab::cli
