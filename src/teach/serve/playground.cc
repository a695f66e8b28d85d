#include "teach/serve/playground.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <future>
#include <thread>

#include "teach/process_tree.h"
#include "teach/serve/course.h"
#include "teach/serve/reply.h"
#include "toolchain/installation.h"

namespace warplab::teach {
namespace {

namespace fs = std::filesystem;

// On top of the program's own time. nvcc takes most of it for Thrust on a slow machine.
constexpr std::chrono::seconds kCompilingTime{120};
constexpr u32 kPlaygroundMemoryMib = 4096;
// The simulator has one for each core and each stream.
constexpr u32 kPlaygroundThreads = 1024;

std::unexpected<Refusal> unknown_name(const std::string& name) {
  return std::unexpected(Refusal{
      404, "unknown",
      tr("this course has no example or exercise '{}'", "课程中没有名为“{}”的示例或练习", name)});
}

std::unexpected<Refusal> could_not(const Error& error) {
  return std::unexpected(Refusal{500, "failed", error.message});
}

// The user's own settings apply, as they would in a terminal.
std::map<std::string, std::string> own_environment() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    variables.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  return variables;
}

Strings command_line_for(const Job& job, const PlaygroundSettings& settings) {
  Strings words{toolchain::own_executable(),
                job.command,
                Path(job.name).filename(),
                "-std=c++17",
                "--json",
                "-",
                "--lang",
                tr("en", "zh"),
                "--timeout",
                std::to_string(settings.timeout.count())};
  if (!job.gpu.empty()) toolchain::append(words, {"--gpu", job.gpu});
  if (!settings.compiler.empty()) toolchain::append(words, {"--compiler", settings.compiler});
  words.emplace_back("--");
  toolchain::append(words, job.arguments);
  return words;
}

// An example includes them by relative paths. They are written anew, since an installed course may
// be read-only.
Result<> copy_headers(const Path& from, const Path& to) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(from, error), end; !error && entry != end;
       entry.increment(error)) {
    const Path& header = entry->path();
    if (!toolchain::is_file(header) || header.extension() == ".cu") continue;
    const Result<std::string> text = toolchain::read_file(header);
    if (!text) return std::unexpected(text.error());
    const Result<> written = toolchain::write_file(to / header.lexically_relative(from), *text);
    if (!written) return written;
  }
  return {};
}

// Those that left their job's session, and so escaped its end, have become this process's own.
void end_strays(const std::vector<pid_t>& spared) {
  for (bool ended_any = true; ended_any;) {
    std::vector<pid_t> strays = ProcessTree::of(getpid()).processes;
    std::erase(strays, getpid());
    for (const pid_t root : spared) {
      for (const pid_t process : ProcessTree::of(root).processes) std::erase(strays, process);
    }
    for (const pid_t stray : strays) kill(stray, SIGKILL);
    ended_any = false;
    for (const pid_t stray : strays) ended_any |= waitpid(stray, nullptr, 0) == stray;
  }
}

}  // namespace

Playground::Playground(PlaygroundSettings settings)
    : settings_(std::move(settings)),
      inherited_(ProcessTree::of(getpid()).processes),
      judge_(catalogue_ ? Judge::create(catalogue_->exercises, Tests::Public, Sandbox(stop_))
                        : std::unexpected(catalogue_.error())) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::erase(inherited_, getpid());
}

Playground::Reply Playground::perform(const Job& job) {
  const std::unique_lock turn(busy_, std::try_to_lock);
  if (!turn) {
    return std::unexpected(
        Refusal{429, "busy", tr("another program is still running", "另一个程序仍在运行")});
  }
  stop_ = false;
  const Language usual = language();
  set_language(job.language);
  Reply reply = perform_in_time(job);
  set_language(usual);
  end_strays(inherited_);
  std::error_code nothing_to_be_done;
  if (folder_) fs::remove_all(folder_->path() / "job", nothing_to_be_done);
  return reply;
}

Playground::Reply Playground::perform_in_time(const Job& job) {
  std::future<Reply> running = std::async(
      std::launch::async, [&] { return job.grades() ? grade_exercise(job) : run_example(job); });
  const bool is_late =
      running.wait_for(settings_.timeout + kCompilingTime) == std::future_status::timeout;
  if (is_late) stop();
  Reply reply = running.get();
  return !reply && stop_ ? stopped_reply(is_late ? "time" : "request") : reply;
}

Playground::Reply Playground::run_example(const Job& job) const {
  if (!stays_inside(job.name) || !job.name.ends_with(".cu") ||
      !toolchain::is_file(settings_.sources / job.name)) {
    return unknown_name(job.name);
  }
  if (!folder_) return could_not(folder_.error());
  const Path root = folder_->path() / "job";
  const Path file = root / "sources" / job.name;
  Result<> ready = toolchain::write_file(root / "tmp/.keep", "");
  if (ready) ready = toolchain::write_file(file, job.source);
  if (ready) ready = copy_headers(settings_.sources, root / "sources");
  if (!ready) return could_not(ready.error());

  toolchain::Invocation invocation{.arguments = command_line_for(job, settings_),
                                   .environment = own_environment()};
  invocation.environment["TMPDIR"] = root / "tmp";
  // The clocks above are what stop it, so this allows for every core.
  const u64 cpu_seconds = (settings_.timeout + kCompilingTime).count() *
                          std::max(std::thread::hardware_concurrency(), 1U);
  const Result<Ended> ended = run_limited(invocation, file.parent_path(),
                                          {.cpu_seconds = static_cast<u32>(cpu_seconds),
                                           .memory_mib = kPlaygroundMemoryMib,
                                           .processes = kPlaygroundThreads},
                                          &stop_);
  if (!ended) return could_not(ended.error());
  return example_reply(*ended, file.parent_path(), root / "sources");
}

Playground::Reply Playground::grade_exercise(const Job& job) const {
  if (!judge_) return could_not(judge_.error());
  const Exercise* exercise = catalogue_->find(job.name);
  if (exercise == nullptr) return unknown_name(job.name);
  const Result<Verdict> verdict = judge_->judge(*exercise, job.source);
  if (!verdict) return could_not(verdict.error());
  return verdict_reply(*verdict, job.source);
}

}  // namespace warplab::teach
