#include "teach/harness/session.h"

#include <unistd.h>
#include <warplab/harness.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <utility>

#include "support/language.h"
#include "teach/harness_protocol.h"
#include "teach/reasons.h"

[[gnu::weak]] void workload();

namespace warplab::harness {
namespace {

namespace protocol = teach::protocol;

std::string as_field(std::string_view text) {
  std::string field(text);
  std::ranges::replace_if(field, [](char letter) { return letter == '\t' || letter == '\n'; }, ' ');
  return field;
}

void run_workload(u64 seed) {
  session().seed = seed;
  const u64 before = session().checks;
  workload();
  if (session().checks != before) return;
  give_up(tr("workload() checks no answer", "workload() 没有检查任何结果"));
}

void run(std::string_view phase, std::span<char*> seeds) {
  const auto number = [](const char* text) { return std::strtoull(text, nullptr, 10); };
  session().is_measured = phase == protocol::kWorkloadPhase;
  if (phase == protocol::kAllPhase) {
    for (const char* seed : seeds) {
      session().seed = number(seed);
      tests();
    }
    if (session().checks == 0) give_up(tr("tests() checks no answer", "tests() 没有检查任何结果"));
  }
  if (&workload != nullptr) {
    run_workload(number(seeds.front()));
  } else if (phase == protocol::kWorkloadPhase) {
    give_up(tr("budgets and near_solution need a workload()",
               "设置了 budgets 或 near_solution 就必须定义 workload()"));
  }
}

}  // namespace

Session& session() {
  static Session state;
  return state;
}

void Session::release() {
  for (cudaLibrary_t array : std::exchange(arrays, {})) cudaLibraryUnload(array);
  for (void* memory : std::exchange(unset, {})) cudaFree(memory);
  for (void* memory : std::exchange(pinned, {})) cudaFreeHost(memory);
}

void tell_judge(std::string_view record, std::string_view first, std::string_view second) {
  const std::string line = fmt::format("{}\t{}\t{}\n", record, as_field(first), as_field(second));
  if (write(protocol::kRecordsDescriptor, line.data(), line.size()) < 0)
    std::fputs(line.c_str(), stderr);
}

void fail(std::string_view reason, std::string_view message) {
  tell_judge(protocol::kFailed, reason, message);
  session().release();
  std::exit(EXIT_FAILURE);
}

void give_up(std::string_view message) {
  tell_judge(protocol::kBroken, message);
  std::exit(EXIT_FAILURE);
}

void insist(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) {
    fail(teach::reason::kMemoryLimit,
         tr("it needs more memory than the exercise allows", "所需内存超出了本练习的上限"));
  }
  fail(teach::reason::kCrash,
       tr("the device failed with {}", "设备出错：{}", cudaGetErrorName(status)));
}

}  // namespace warplab::harness

#ifndef __wasm__
// The runtime then has its settings before any of the learner's code can change the environment.
[[gnu::constructor]] static void start_runtime() { cudaPeekAtLastError(); }
#endif

[[gnu::visibility("default")]] int main(int count, char** arguments) {
  using namespace warplab;
  constexpr int kFirstSeed = 3;
  const char* chosen = std::getenv("WARPLAB_LANG");
  if (chosen != nullptr && std::string_view(chosen) == "zh") set_language(Language::Chinese);
  if (count <= kFirstSeed) {
    harness::give_up(tr("a harness is started by `warplab learn` or `warplab grade`",
                        "测试程序应由 `warplab learn` 或 `warplab grade` 启动"));
  }
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    dup2(teach::protocol::kPrintingDescriptor, stream);
  // What the learner printed must survive a crash.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  harness::session().device_code = arguments[2];
  harness::run(arguments[1], std::span(arguments + kFirstSeed, arguments + count));
  harness::tell_judge(teach::protocol::kFinished);
}
