#include <nlohmann/json.hpp>

#include "cli/command_test.h"

namespace warplab::cli {
namespace {

using Session = CommandTest;

constexpr const char* kEndless = R"(__device__ volatile int counter;
__global__ void count() { for (int i = 0; i < 100; ++i) counter = i; }
int main() { count<<<2000000000, 32>>>(); cudaDeviceSynchronize(); }
)";

TEST_F(Session, StreamsArgumentsAndStatusAreThePrograms) {
  const Ran ran = shell(R"(echo in | warplab run sh -- -c 'cat; echo "$0" >&2; exit 7' 'a b')");
  EXPECT_THAT(ran, testing::FieldsAre(7, "in\n", "a b\n"));
}

TEST_F(Session, DeathBySignalIsExplained) {
  const Ran ran = shell("warplab run sh -- -c 'kill -SEGV $$'");
  EXPECT_EQ(ran.status, 139);
  EXPECT_THAT(ran.err, HasSubstr("killed by SIGSEGV"));
}

TEST_F(Session, JsonOnStandardOutputMovesThePrograms) {
  write("a.cu", kHello);
  const Ran ran = shell("warplab run a.cu --gpu T4 --json - --html a.html");
  EXPECT_EQ(ran.err, kHelloOutput);
  const auto report = nlohmann::json::parse(ran.out);
  EXPECT_EQ(report["schema"], 1);
  EXPECT_EQ(report["gpu"], "t4");
  EXPECT_EQ(report["findings"], nlohmann::json::array());
  EXPECT_EQ(
      report["launches"],
      nlohmann::json::parse(R"([{"kernel": "hello", "grid": [1, 1, 1], "block": [2, 1, 1]}])"));
  EXPECT_THAT(read("a.html"), HasSubstr("<td>hello"));
}

TEST_F(Session, ChildProcessesReportIntoOneDocument) {
  write("a.cu", kHello);
  output("warplab-nvcc a.cu");
  output("warplab run --json a.json sh -- -c './a.out; ./a.out'");
  EXPECT_EQ(nlohmann::json::parse(read("a.json"))["launches"].size(), 2);
}

TEST_F(Session, ACompileErrorStillLeavesAReport) {
  write("a.cu", "int main() {\n  return oops;\n}\n");
  EXPECT_THAT(refusal("warplab run a.cu --json a.json"), HasSubstr("a.cu:2"));
  const auto report = nlohmann::json::parse(read("a.json"));
  EXPECT_EQ(report["exit_status"], 125);
  EXPECT_THAT(report["compiler_output"].get<std::string>(), HasSubstr("oops"));
}

TEST_F(Session, AnUnsupportedInstructionExits125WithItsLine) {
  write("a.cu",
        "__global__ void k() {\n  asm volatile(\"frobnicate;\");\n}\n"
        "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n");
  EXPECT_THAT(refusal("warplab run a.cu"),
              testing::AllOf(HasSubstr("a.cu:2"), HasSubstr("frobnicate")));
}

TEST_F(Session, TimeoutExits124) {
  const Ran ran = shell("warplab run --timeout 0.2 sleep -- 600");
  EXPECT_THAT(ran, testing::FieldsAre(124, "", HasSubstr("--timeout of 0.2 s")));
}

TEST_F(Session, TheInstructionLimitStopsAnEndlessLoopOnItsLine) {
  write("a.cu", R"(__device__ volatile int counter;
__global__ void spin(bool forever) { do counter = counter + 1; while (forever); }
int main(int count, char**) { spin<<<1, 1>>>(count > 1); return cudaDeviceSynchronize(); }
)");
  for (const std::string command : {"run", "check", "profile"}) {
    const std::string limited = "warplab " + command + " a.cu --max-instructions 1000";
    EXPECT_EQ(shell(limited).status, 0);
    EXPECT_THAT(shell(limited + " -- forever"),
                testing::FieldsAre(124, "", HasSubstr("a.cu:2: error: kernel spin was stopped")));
  }
}

TEST_F(Session, ATerminalShowsProgressUntilCtrlC) {
  write("a.cu", kEndless);
  const Ran ran =
      shell(R"({ until grep -qs 'blocks\|error' .out; do sleep 0.1; done; printf '\3'; } |
    TERM=xterm script -qefc 'exec warplab run a.cu --timeout 60' /dev/null)");
  EXPECT_EQ(ran.status, 130);
  EXPECT_THAT(ran.out, testing::ContainsRegex("count: [0-9]+ of 2000000000 blocks"));
}

TEST_F(Session, InterruptingACompilationLeavesNothingBehind) {
  use_empty_cache();
  write("a.cu", kHello);
  write("slow",
        "#!/bin/sh\n[ \"$1\" = --version ] && exec clang-19 --version\n"
        "echo $$ >started\nexec sleep 600\n");
  // With job control, a background command does not ignore SIGINT.
  const Ran ran = shell(R"(chmod +x slow; set -m; warplab run a.cu --compiler ./slow &
    until [ -s started ]; do sleep 0.05; done; set +m; kill -INT $!; wait $!; echo $?
    ls tmp; kill -0 $(cat started) && echo alive)");
  EXPECT_EQ(ran.out, "130\n");
}

TEST_F(Session, TheCacheSeesHeadersAndFlagsAndSpawnsNothingOnAHit) {
  use_empty_cache();
  write("a.cu",
        "#define HEADER <value.h>\n#include HEADER\nint main() { return VALUE + EXTRA; }\n");
  write("inc/value.h", "#define VALUE 10\n");
  write("logged", "#!/bin/sh\necho >>calls\nexec clang-19 \"$@\"\n");
  const std::string run = "warplab run a.cu --compiler ./logged -Iinc -DEXTRA=";
  EXPECT_EQ(shell("chmod +x logged; " + run + "1").status, 11);
  EXPECT_EQ(shell("rm calls; touch a.cu inc/value.h; " + run + "1").status, 11);
  EXPECT_FALSE(is_file(folder() / "calls"));
  write("inc/value.h", "#define VALUE 20\n");
  EXPECT_EQ(shell(run + "1").status, 21);
  EXPECT_EQ(shell(run + "2").status, 22);
}

TEST_F(Session, ConcurrentRunsShareTheCache) {
  use_empty_cache();
  write("a.cu", kHello);
  EXPECT_EQ(output("for i in 1 2 3; do warplab run a.cu >$i & done; wait; cat 1 2 3"),
            std::string(kHelloOutput) + kHelloOutput + kHelloOutput);
}

TEST_F(Session, ARunKilledAtAnyStepLeavesTheCacheSound) {
  use_empty_cache();
  write("a.cu", kHello);
  // It kills warplab outright once the step that $FATAL names has written its file.
  write("fatal", R"(#!/bin/sh
clang-19 "$@" || exit
case "$*" in *"${FATAL:-never}"*) kill -KILL $VICTIM ;; esac
)");
  output("chmod +x fatal");
  for (const std::string step : {"--version", "-emit-pch", "-include-pch", "--driver-mode"}) {
    EXPECT_EQ(shell("FATAL=" + step + " sh -c 'VICTIM=$$ exec warplab run a.cu --compiler ./fatal'")
                  .status,
              137)
        << step;
  }
  EXPECT_EQ(output("warplab run a.cu --compiler ./fatal"), kHelloOutput);
  // As a power cut would leave them.
  output("truncate --size=-10 cache/v1/*-*");
  EXPECT_EQ(output("warplab run a.cu --compiler ./fatal"), kHelloOutput);
}

TEST_F(Session, ProgramsBuiltByNvccRunUnlessTheirRuntimeIsStatic) {
  if (shell("command -v nvcc").status != 0) GTEST_SKIP() << "needs nvcc";
  write("a.cu", kHello);
  output(
      "nvcc -c a.cu && nvcc a.o -o static && nvcc a.o -o shared -cudart shared -Xlinker "
      "--disable-new-dtags,-rpath,/usr/local/cuda/lib64");
  EXPECT_EQ(output("warplab run shared"), kHelloOutput);
  EXPECT_THAT(refusal("warplab run ./static"), HasSubstr("-cudart shared"));
}

}  // namespace
}  // namespace warplab::cli
