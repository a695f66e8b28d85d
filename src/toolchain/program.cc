#include "toolchain/program.h"

#include <algorithm>

#include "support/environment.h"
#include "support/language.h"
#include "toolchain/compilers/toolkit_libraries.h"
#include "toolchain/elf_file.h"
#include "toolchain/installation.h"
#include "toolchain/python.h"
#include "toolchain/running_program.h"

namespace warplab::toolchain {
namespace {

constexpr const char* kCheckersPreload = "libwarplab_preload.so";

// Empty if the program does not name one.
std::string runtime_of(const ElfFile& file) {
  for (const std::string& library : file.needed_libraries) {
    const std::string name = Path(library).filename();
    if (name.starts_with("libcudart.so")) return name;
  }
  return "";
}

Result<> check_runnable(const std::string& name, const ElfFile& file) {
  for (const std::string& library : file.needed_libraries) {
    if (std::optional<std::string> refusal = refusal_for(library)) return failure(*refusal);
  }
  const std::string runtime = runtime_of(file);
  if (runtime.empty() && std::ranges::count(file.sections, ".nvFatBinSegment") != 0) {
    return failure(
        tr("{} has NVIDIA's CUDA runtime linked into it, as is nvcc's default, so warplab cannot "
           "take its place. Build it again with `-cudart shared`, or give warplab the source files",
           "{} 静态链接了 NVIDIA 的 CUDA 运行时（这是 nvcc 的默认做法），warplab 无法替换它。"
           "请加上 `-cudart shared` 重新编译，或者直接把源文件交给 warplab",
           name));
  }
  if (!runtime.empty() && !is_file(library_folder() / runtime)) {
    return failure(tr("{} needs {}, and warplab stands in for CUDA 12 and 13 only",
                      "{} 需要 {}，而 warplab 只能替代 CUDA 12 和 13", name, runtime));
  }
  return {};
}

std::string put_first(const Path& entry, const char* variable) {
  const std::string others = environment_variable(variable);
  return others.empty() ? entry.native() : entry.native() + ':' + others;
}

Result<Invocation> invocation_of(const Program& program, const Strings& arguments,
                                 const report::Settings& settings) {
  Invocation invocation{.arguments = {program.name},
                        .executable = program.executable,
                        .environment = settings.to_environment()};
  append(invocation.arguments, arguments);

  const Path folder = library_folder();
  if (!is_file(folder / "libcudart.so.13")) {
    return failure(tr("warplab's runtime is missing from {}; build or install warplab again",
                      "{} 中缺少 warplab 的运行时库；请重新构建或安装 warplab", folder.string()));
  }
  // The loader has no way to quote the characters that separate its lists.
  if (folder.native().find_first_of(program.preload.empty() ? ":;" : ":; ") != std::string::npos) {
    return failure(tr("the loader cannot search {}; move warplab to a path without ':', ';' or ' '",
                      "动态加载器无法搜索 {}；请把 warplab 移到不含“:”“;”或空格的路径",
                      folder.string()));
  }
  invocation.environment["LD_LIBRARY_PATH"] = put_first(folder, "LD_LIBRARY_PATH");
  // One of the places in which our NVRTC looks for NVIDIA's.
  invocation.environment["WARPLAB_TOOLKIT"] = toolkit_folder();
  prepare_for_python(invocation);
  Path preload = program.preload;
  if (settings.command == report::Command::Check) {
    // It tells the checker of the heap and of system calls. By its bare name, it may lie anywhere.
    preload = preload.empty() ? kCheckersPreload : preload.native() + ':' + kCheckersPreload;
    invocation.environment["ASAN_OPTIONS"] = put_first("verify_asan_link_order=0", "ASAN_OPTIONS");
  }
  if (!preload.empty()) invocation.environment["LD_PRELOAD"] = put_first(preload, "LD_PRELOAD");
  return invocation;
}

}  // namespace

Result<Program> existing_program(const std::string& name) {
  const std::optional<Path> executable =
      find_program(is_file(name) && !name.contains('/') ? "./" + name : name);
  if (!executable) {
    if (is_folder(name)) return failure(tr("{} is a folder", "{} 是一个目录", name));
    if (is_file(name)) return failure(tr("{} is not executable", "{} 不是可执行文件", name));
    if (is_file(name + ".cu")) {
      return failure(tr("{0}: no such file or program. Did you mean {0}.cu?",
                        "{0}：没有这个文件或程序。你是不是想用 {0}.cu？", name));
    }
    return failure(tr("{}: no such file or program", "{}：没有这个文件或程序", name));
  }

  Program program{.executable = *executable, .name = name};
  if (const std::optional<ElfFile> file = read_elf(*executable)) {
    if (const Result<> runnable = check_runnable(name, *file); !runnable) {
      return std::unexpected(runnable.error());
    }
    const std::string runtime = runtime_of(*file);
    if (file->has_rpath && !runtime.empty()) program.preload = library_folder() / runtime;
    for (const std::string& library : file->needed_libraries) {
      if (file->has_rpath && is_own_library_file(library))
        program.preload += ':' + (library_folder() / library).native();
    }
  }
  return program;
}

Result<RunningProgram> RunningProgram::start(const Program& program, ProgramRun run) {
  auto channel = report::ChannelReader::open();
  if (!channel) return std::unexpected(channel.error());
  run.settings.channel = (*channel)->address();
  run.settings.tally = (*channel)->tally_place();
  Result<Invocation> invocation = invocation_of(program, run.arguments, run.settings);
  if (!invocation) return std::unexpected(invocation.error());
  invocation->streams = run.streams;
  Result<Process> child = Process::start(*invocation, run.limits);
  if (!child) return std::unexpected(child.error());
  auto tally = report::open_tally(run.settings.tally);
  return RunningProgram{std::move(run), std::move(*channel), std::move(tally), std::move(*child)};
}

std::optional<ProgramEnd> RunningProgram::attend(std::vector<int> others) {
  const auto handler = [&](const report::Record& record) {
    if (std::holds_alternative<report::Finding>(record)) tally->finding_arrived();
    const pid_t sender = channel->sender();
    run.on_record(record, sender != child.id() ? std::optional(sender) : std::nullopt);
  };
  std::ranges::copy(channel->descriptors(), std::back_inserter(others));
  const std::optional<Exit> exit = child.wait(others);
  while (channel->receive(handler) && exit) {
  }
  if (!exit) return std::nullopt;
  return ProgramEnd{*exit, tally};
}

Result<ProgramEnd> run_program(const Program& program, const ProgramRun& run) {
  Result<RunningProgram> running = RunningProgram::start(program, run);
  if (!running) return std::unexpected(running.error());
  for (;;) {
    if (const std::optional<ProgramEnd> end = running->attend({})) return *end;
  }
}

}  // namespace warplab::toolchain
