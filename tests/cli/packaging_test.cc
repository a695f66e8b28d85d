#include "cli/command_test.h"
#include "cli/full/commands.h"

namespace warplab::cli {
namespace {

using testing::AllOf;
using Packaging = CommandTest;

constexpr const char* kOverrun = R"(__global__ void k(int* p) { p[threadIdx.x] = 1; }
int main() { int* p; cudaMalloc(&p, 4); k<<<1, 2>>>(p); return cudaFree(p); }
)";

TEST_F(Packaging, AnInstallationWorksAfterBeingMoved) {
  use_empty_cache();
  write("a.cu", kHello);
  output("cmake --install '" WARPLAB_BUILD_DIR "' --prefix first && mv first 'second place'");
  EXPECT_EQ(output("'second place/bin/warplab' run a.cu"), kHelloOutput);
  EXPECT_THAT(output("'second place/bin/warplab' doctor"),
              AllOf(HasSubstr("place/share/warplab/warplab.cmake"),
                    HasSubstr("place/share/warplab/exercises")));
  EXPECT_EQ(output("find 'second place' -type l -lname '/*'"), "");

  output("ln -s \"$PWD/second place/bin/warplab\" link && ./link learn init work");
  EXPECT_TRUE(is_folder(folder() / "work"));
  EXPECT_THAT(refusal("rm 'second place/lib/warplab/warplab'; ./link learn"),
              HasSubstr("install warplab again"));
  EXPECT_THAT(shell("./link doctor").out, HasSubstr("lib/warplab is incomplete"));
}

TEST_F(Packaging, RunningAProgramLoadsNoLibraryOfTheGraderOrTheServer) {
  EXPECT_THAT(
      output("LD_DEBUG=files warplab run true 2>&1"),
      AllOf(HasSubstr("libstdc++"), Not(HasSubstr("libarchive")), Not(HasSubstr("httplib"))));
}

TEST_F(Packaging, TheManualHasEveryCommandAndOption) {
  const std::string page = replace_all(output("warplab manual"), "\\-", "-");
  for (const Command& command : all_commands()) {
    EXPECT_THAT(page, HasSubstr("warplab " + command.name + ' '));
    for (const Option& option : command.options) EXPECT_THAT(page, HasSubstr(option.name + "\\fR"));
  }
}

TEST_F(Packaging, TheShellCompletesCommandsOptionsAndTheirValues) {
  const auto completed = [this](const std::string& words) {
    return output("source <(warplab completion bash); COMP_WORDS=(warplab " + words +
                  "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _warplab; echo ${COMPREPLY[@]}");
  };
  EXPECT_EQ(completed("pro"), "profile\n");
  EXPECT_EQ(completed("check a.cu --sa"), "--sarif\n");
  EXPECT_EQ(completed("run --gpu h1"), "h100\n");
  EXPECT_EQ(completed("run --compiler ''"), "nvcc clang\n");
  EXPECT_EQ(completed("learn hi"), "hint\n");
  EXPECT_EQ(completed("run a"), "\n");
}

TEST_F(Packaging, TheActionAnnotatesLinesAndKeepsTheStatus) {
  write("src/a, 100%.cu", kOverrun);
  const Ran ran = shell("export GITHUB_WORKSPACE=$PWD; cd src; python3 '" WARPLAB_SOURCE_DIR
                        "/packaging/annotate.py' report.json '\"a, 100%.cu\" -O2'");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(split(ran.out, "\n"),
              testing::ElementsAre(
                  testing::StartsWith("::error file=src/a%2C 100%25.cu,line=1,title=warplab%3A "
                                      "out-of-bounds::write to element 1"),
                  testing::StartsWith("::notice file=src/a%2C 100%25.cu,line=2,")));
}

TEST_F(Packaging, ANotebookRunsAndChecksCells) {
  write("hello.cu", kHello);
  write("overrun.cu", kOverrun);
  write("notebook.py", R"py(shell = get_ipython()
shell.run_cell("%run ')py" WARPLAB_BUILD_DIR R"py(/share/warplab/warplab_magic.py'")
for line, name in (("check -O2", "overrun.cu"), ("", "hello.cu")):
    print(shell.run_cell(f"%%cuda {line}\n" + open(name).read()).success)
)py");
  EXPECT_THAT(output("IPYTHONDIR=$PWD ipython3 --colors=NoColor notebook.py"),
              AllOf(HasSubstr("thread 1 on line 3\nTrue\n"), HasSubstr("cell.cu:2: error: write"),
                    HasSubstr("exit status 1\nFalse\n")));
}

}  // namespace
}  // namespace warplab::cli
