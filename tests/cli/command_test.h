#pragma once

#include <gmock/gmock.h>

#include "storage/files.h"
#include "support/environment.h"
#include "toolchain/process/capture.h"

namespace warplab::cli {

using testing::HasSubstr;
using testing::Not;

inline constexpr const char* kHello = R"(#include <cstdio>
__global__ void hello() { printf("thread %d on line %d\n", threadIdx.x, __LINE__); }
int main() { hello<<<1, 2>>>(); return cudaDeviceSynchronize(); }
)";
inline constexpr const char* kHelloOutput = "thread 0 on line 2\nthread 1 on line 2\n";

// Runs shell commands as a user would type them, in a folder of the test's own.
class CommandTest : public testing::Test {
 protected:
  struct Ran {
    int status;
    std::string out;
    std::string err;
  };

  void write(const std::string& name, std::string_view text) {
    ASSERT_TRUE(write_file(folder() / name, text));
  }
  std::string read(const std::string& name) const {
    return read_file(folder() / name).value_or("(unreadable)");
  }

  Ran shell(const std::string& script) {
    write("tmp/.keep", "");
    const std::string wrapped = "cd \"$0\" && ( " + script + "\n) >.out 2>.err; echo $? >.status";
    const toolchain::Invocation invocation{
        // A test runner in the background may have left SIGINT ignored.
        .arguments = {"env", "--default-signal", "bash", "-c", wrapped, folder()},
        .environment = {{"PATH", WARPLAB_BUILD_DIR "/bin:" + environment_variable("PATH")},
                        {"WARPLAB_CACHE_DIR", cache_},
                        {"WARPLAB_COMPILER", compiler_},
                        {"TMPDIR", folder() / "tmp"},
                        {"LC_ALL", "C.UTF-8"}}};
    EXPECT_TRUE(toolchain::run_tool(invocation));
    return {std::stoi(read(".status")), read(".out"), read(".err")};
  }

  // Expects status 125 and nothing on standard output. Returns standard error.
  std::string refusal(const std::string& script) {
    const Ran ran = shell(script);
    EXPECT_EQ(ran.status, 125) << script << '\n' << ran.err;
    EXPECT_EQ(ran.out, "") << script;
    return ran.err;
  }

  // Expects status 0. Returns standard output.
  std::string output(const std::string& script) {
    const Ran ran = shell(script);
    EXPECT_EQ(ran.status, 0) << script << '\n' << ran.err;
    return ran.out;
  }

  bool has_nvcc() {
    return !shell("warplab run --compiler nvcc absent.cu").err.contains("nvcc was not found");
  }
  // Programs are compiled anew in any case, since their folder is new. What tests otherwise share
  // is the compilers' description and clang's compiled headers.
  void use_empty_cache() { cache_ = folder() / "cache"; }
  const Path& folder() const { return folder_.path(); }

  // clang is the quicker, and is always there.
  std::string compiler_ = "clang";

 private:
  Path cache_ = WARPLAB_BUILD_DIR "/test-cache";
  TemporaryFolder folder_ = TemporaryFolder::create().value();
};

// The same, once with each compiler.
class EitherCompilerTest : public CommandTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    compiler_ = GetParam();
    if (compiler_ == "nvcc" && !has_nvcc()) GTEST_SKIP() << "needs nvcc";
  }
};

#define WARPLAB_WITH_EITHER_COMPILER(Suite)                               \
  INSTANTIATE_TEST_SUITE_P(With, Suite, testing::Values("clang", "nvcc"), \
                           [](const auto& compiler) { return compiler.param; })

}  // namespace warplab::cli
