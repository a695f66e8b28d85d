#include "report/profiles/log.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "report/profiles/json.h"
#include "report/settings.h"
#include "support/environment.h"
#include "support/language.h"

namespace warplab::report {
namespace {

constexpr const char* kSampleVariable = "WARPLAB_PROFILE_SAMPLE";
constexpr const char* kLogVariable = "WARPLAB_PROFILE_LOG";

// Opened each time, since the program may fork or close every descriptor. One write keeps the lines
// of different processes apart.
bool append_line(const std::string& log, const std::string& text) {
  const int file = open(log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return false;
  const std::string line = text + '\n';
  const bool written = std::cmp_equal(write(file, line.data(), line.size()), line.size());
  close(file);
  return written;
}

}  // namespace

void ProfileSettings::export_to_environment() const {
  setenv(kSampleVariable, std::to_string(sample_blocks).c_str(), 1);
  setenv(kLogVariable, log.c_str(), 1);
}

ProfileSettings ProfileSettings::from_environment() {
  return {.sample_blocks = environment_number(kSampleVariable),
          .log = std::string(environment_variable(kLogVariable))};
}

bool ProfileLogWriter::append(const LaunchProfile& launch) {
  constexpr std::size_t kMostRemembered = 2048;
  constexpr int kMostCompared = 64;
  const std::pair key(launch.kernel, launch.estimate.time_ns);
  auto [oldest, alike] = written_.equal_range(key);
  for (int compared = 0; alike != oldest && compared < kMostCompared; ++compared) {
    if ((--alike)->second.launch == launch) return append_line(path_, alike->second.label);
  }
  if (written_.size() == kMostRemembered) written_.clear();
  std::string label = fmt::format("{}.{}:", getpid(), written_.size());
  if (!append_line(path_, label + to_json(launch))) return false;
  written_.emplace(key, Written{launch, std::move(label)});
  return true;
}

bool ProfileLogWriter::append(const Activity& activity) const {
  return append_line(path_, to_json(activity));
}

Result<ProfileLog> ProfileLog::create() {
  // tmpfile() ignores TMPDIR, which in a sandbox may be the only place to write.
  std::error_code no_such_folder;
  std::string name = std::filesystem::temp_directory_path(no_such_folder) / "warplab-XXXXXX";
  if (no_such_folder) name = "/tmp/warplab-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  File file(descriptor >= 0 ? fdopen(descriptor, "w+") : nullptr, std::fclose);
  if (!file) {
    return failure(tr("cannot make a temporary file for the profile: {}",
                      "无法为性能报告创建临时文件：{}", std::strerror(errno)));
  }
  // WebAssembly has no /proc, and its temporary folder lasts for one command.
#ifndef __wasm__
  unlink(name.c_str());
  name = fmt::format("/proc/{}/fd/{}", getpid(), fileno(file.get()));
#endif
  return ProfileLog(std::move(file), name);
}

u64 ProfileLog::count_repeats() const {
  u64 repeats = 0;
  std::ifstream lines(path());
  for (std::string line; std::getline(lines, line);) repeats += line.ends_with(':') ? 1 : 0;
  return repeats;
}

void ProfileLog::read(const std::function<void(LoggedLaunch&, bool repeats)>& on_launch,
                      const std::function<void(const Activity&)>& on_activity) const {
  std::map<std::string, LoggedLaunch> by_label;
  u64 launches = 0;
  std::ifstream lines(path());
  for (std::string line; std::getline(lines, line);) {
    const std::string label = line.substr(0, line.find('{'));
    const std::string_view json = std::string_view(line).substr(label.size());
    ProfileEntry entry = json.empty() ? ProfileEntry{} : read_entry(json);
    if (const auto* activity = std::get_if<Activity>(&entry)) {
      on_activity(*activity);
    } else if (auto* launch = std::get_if<LaunchProfile>(&entry)) {
      by_label[label] = {std::move(*launch), std::string(json), launches++};
      on_launch(by_label[label], false);
    } else if (json.empty() && by_label.contains(label)) {
      ++launches;
      on_launch(by_label[label], true);
    }
  }
}

}  // namespace warplab::report
