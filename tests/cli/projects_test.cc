#include "cli/command_test.h"

namespace warplab::cli {
namespace {

using testing::AllOf;

class Projects : public EitherCompilerTest {
 protected:
  // Builds one of projects/ in a folder whose name has a space, and returns ctest's output.
  std::string build_and_test(const std::string& project, const std::string& options) {
    return output("unset MAKEFLAGS; cmake -B 'the build' -S '" WARPLAB_SOURCE_DIR
                  "/tests/cli/projects/" +
                  project + "' " + options +
                  " >&2 && cmake --build 'the build' >&2 && ctest --test-dir 'the build'");
  }

  const std::string toolchain_ = "--toolchain '" WARPLAB_BUILD_DIR "/share/warplab/warplab.cmake'";
};
WARPLAB_WITH_EITHER_COMPILER(Projects);

TEST_P(Projects, WithCudaAsALanguagePassAndAreCheckedAsOne) {
  const bool has_thrust = compiler_ == "nvcc";
  EXPECT_THAT(build_and_test("language", toolchain_ + (has_thrust ? "" : " -DWITH_THRUST=OFF")),
              HasSubstr(has_thrust ? "0 tests failed out of 5" : "0 tests failed out of 4"));

  const Ran checked = shell("cd 'the build' && warplab check --json ../report.json ctest");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.err, AllOf(HasSubstr("/tests/ramp 9`"), HasSubstr("shapes/ramp.cu:1"),
                                 HasSubstr("tests/ramp.cpp:9"), HasSubstr("listed once: 1"),
                                 HasSubstr("warplab check: 1 error,")));
  EXPECT_THAT(read("report.json"), testing::ContainsRegex("\"program\":\"[^\"]*/ramp 9\""));
  EXPECT_THAT(output("warplab check -- ctest --test-dir 'the build' --exclude-regex overrun"),
              HasSubstr("100% tests passed"));
}

TEST_P(Projects, WithFindCudaPass) {
  EXPECT_THAT(build_and_test("find_cuda", toolchain_), HasSubstr("0 tests failed out of 1"));
}

using CudaHome = CommandTest;

TEST_F(CudaHome, ServesAMakefileThatLinksWithTheHostsCompiler) {
  use_empty_cache();
  write("a.cu", kHello);
  write("Makefile",
        "CUDA_PATH ?= /usr/local/cuda\n"
        "a: a.o\n\tg++ a.o -o a -L$(CUDA_PATH)/lib64 -lcudart_static -lcublas\n"
        "a.o: a.cu\n\tnvcc -c a.cu\n");
  // Its own nvcc comes first on the PATH, and must not be taken for a compiler.
  EXPECT_EQ(output("export CUDA_PATH=$(warplab cuda-home) && PATH=$CUDA_PATH/bin:$PATH && "
                   "MAKEFLAGS= make -s && ./a"),
            kHelloOutput);
  EXPECT_THAT(output("PATH=$(warplab cuda-home)/bin:$PATH warplab doctor"),
              Not(HasSubstr("cuda-homes")));
}

TEST_F(CudaHome, LeavesOtherFoldersAlone) {
  write("work/notes.txt", "mine");
  EXPECT_THAT(refusal("warplab cuda-home work"), HasSubstr("already holds something else"));
  EXPECT_EQ(output("ls work"), "notes.txt\n");
}

}  // namespace
}  // namespace warplab::cli
