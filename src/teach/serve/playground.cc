#include "teach/serve/playground.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <future>
#include <memory>

#include "support/language_scope.h"
#include "teach/process.h"
#include "teach/serve/course.h"
#include "teach/serve/reply.h"
#include "toolchain/installation.h"
#include "toolchain/process/capture.h"

namespace warplab::teach {
namespace {

namespace fs = std::filesystem;

// On top of the program's own time. nvcc takes most of it for Thrust on a slow machine.
constexpr std::chrono::seconds kCompilingTime{120};
constexpr u64 kPlaygroundMemoryBytes = u64{4} << 30;
// The simulator has one for each core and each stream.
constexpr u32 kPlaygroundThreads = 1024;
constexpr u64 kMostJsonBytes = u64{32} << 20;
constexpr u64 kMostOutputBytes = u64{1} << 20;
constexpr std::uintmax_t kMostPictureBytes = 16 << 20;
// For warplab to stop its program, and to write its report.
constexpr double kStoppingSeconds = 3;

std::unexpected<Refusal> unknown_name(const std::string& name) {
  return std::unexpected(Refusal{
      404, "unknown",
      tr("this course has no example or exercise '{}'", "课程中没有名为“{}”的示例或练习", name)});
}

std::unexpected<Refusal> could_not(const Error& error) {
  return std::unexpected(Refusal{500, "failed", error.message});
}

Strings command_line_for(const Job& job, const PlaygroundSettings& settings, const Path& page) {
  Strings words{toolchain::own_executable(),
                job.command,
                Path(job.path()).filename(),
                "-std=c++17",
                "--json",
                "-",
                "--lang",
                tr("en", "zh"),
                "--timeout",
                std::to_string(settings.timeout.count())};
#ifndef __wasm__
  // A pipe would otherwise get the program's lines only by the bufferful.
  words.insert(words.begin(), {"stdbuf", "-oL"});
#endif
  if (job.command != "run") append(words, {"--html", page});
  if (!job.gpu.empty()) append(words, {"--gpu", job.gpu});
  if (!settings.compiler.empty()) append(words, {"--compiler", settings.compiler});
  append(words, settings.flags);
  words.emplace_back("--");
  append(words, job.arguments);
  return words;
}

// An example includes them by relative paths. They are written anew, since an installed course may
// be read-only.
Result<> copy_headers(const Path& from, const Path& to) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(from, error), end; !error && entry != end;
       entry.increment(error)) {
    const Path& header = entry->path();
    if (!is_file(header) || header.extension() == ".cu") continue;
    const Result<std::string> text = read_file(header);
    if (!text) return std::unexpected(text.error());
    const Result<> written = write_file(to / header.lexically_relative(from), *text);
    if (!written) return written;
  }
  return {};
}

// They would otherwise vanish with the folder, unseen.
std::map<std::string, std::string> pictures_in(const Path& folder) {
  std::map<std::string, std::string> pictures;
  std::uintmax_t room = kMostPictureBytes;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const Path& file = entry->path();
    if (file.extension() != ".png" || !is_file(file)) continue;
    const std::uintmax_t size = entry->file_size(error);
    if (size > room) continue;
    room -= size;
    pictures[file.filename()] = read_file(file).value_or("");
  }
  return pictures;
}

std::string limit_reached(const toolchain::Exit& ended) {
  // In the order of Cap.
  constexpr std::array kNames{"", "time", "memory", "processes", "output"};
  if (ended.cap != Cap::None) return kNames[static_cast<u8>(ended.cap)];
  return ended.status == kStoppedStatus ? "time" : "";
}

}  // namespace

Playground::Playground(PlaygroundSettings settings)
    : settings_(std::move(settings)),
      judge_(catalogue_ ? Judge::create(catalogue_->exercises, Tests::Public, Sandbox(stop_))
                        : std::unexpected(catalogue_.error())) {}

Playground::Reply Playground::perform(const Job& job, const Follower& follower) {
  const std::unique_lock turn(busy_, std::try_to_lock);
  if (!turn) {
    return std::unexpected(
        Refusal{429, "busy", tr("another program is still running", "另一个程序仍在运行")});
  }
  stop_ = false;
  const LanguageScope spoken(job.language);
  Reply reply = job.grades() ? grade_in_time(job) : run_example(job, follower);
  std::error_code nothing_to_be_done;
  if (folder_) fs::remove_all(folder_->path() / "job", nothing_to_be_done);
  return reply;
}

Playground::Reply Playground::grade_in_time(const Job& job) {
  std::future<Reply> running = std::async(toolchain::kAside, [&] {
    const LanguageScope spoken(job.language);
    return grade_exercise(job);
  });
  const bool is_late =
      running.wait_for(settings_.timeout + kCompilingTime) == std::future_status::timeout;
  if (is_late) stop();
  Reply reply = running.get();
  return !reply && stop_ ? stopped_reply(is_late ? "time" : "request") : reply;
}

Playground::Reply Playground::run_example(const Job& job, const Follower& follower) const {
  if (!job.name.empty() && (!stays_inside(job.name) || !job.name.ends_with(".cu") ||
                            !is_file(settings_.sources / job.name))) {
    return unknown_name(job.name);
  }
  if (!folder_) return could_not(folder_.error());
  const Path root = folder_->path() / "job";
  const Path sources = root / "sources";
  const Path file = sources / job.path();
  const Path input_file = root / "tmp/input";
  const Path page = root / "report.html";
  const Path ptx = root / "program.ptx";
  Result<> ready = write_file(input_file, job.input);
  if (ready) ready = write_file(file, job.source);
  if (ready) ready = copy_headers(settings_.sources, sources);
  if (!ready) return could_not(ready.error());
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> input(std::fopen(input_file.c_str(), "re"),
                                                              std::fclose);
  if (!input) return could_not({tr("cannot pass on the input", "无法传入标准输入")});

  const auto without_folders = [&](std::string text) {
    text = replace_all(std::move(text), file.parent_path().string() + '/', "");
    return replace_all(std::move(text), sources.string() + '/', "");
  };
  std::string unsent;
  const auto pass_on = [&](int descriptor, std::string_view text) {
    if (!follower || descriptor != STDERR_FILENO) return;
    unsent += text;
    const std::size_t whole = unsent.rfind('\n') + 1;
    if (whole != 0) follower(without_folders(unsent.substr(0, whole)));
    unsent.erase(0, whole);
  };
  // The user's own environment applies, as it would in a terminal.
  const Result<toolchain::Captured> ran = toolchain::capture(
      {.arguments = command_line_for(job, settings_, page),
       .environment = {{"TMPDIR", root / "tmp"},
                       {"WARPLAB_COURSE_URL", "/"},
                       {"WARPLAB_PTX_FILE", ptx}},
       .folder = file.parent_path(),
       .streams = {{STDIN_FILENO, fileno(input.get())}}},
      {.seconds = static_cast<double>((settings_.timeout + kCompilingTime).count()),
       .memory_bytes = kPlaygroundMemoryBytes,
       .threads = kPlaygroundThreads,
       .grace_seconds = kStoppingSeconds,
       .confined = true},
      {kMostJsonBytes, kMostOutputBytes}, &stop_, pass_on);
  if (!ran) return could_not(ran.error());
  if (interruption() != 0) return could_not({tr("interrupted", "已中断")});
  return example_reply({.status = ran->status,
                        .stopped = stop_ ? "request" : limit_reached(*ran),
                        .output = without_folders(ran->streams[1]),
                        .report = ran->streams[0],
                        .html = without_folders(read_file(page).value_or("")),
                        .ptx = without_folders(read_file(ptx).value_or("")),
                        .pictures = pictures_in(file.parent_path())});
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
