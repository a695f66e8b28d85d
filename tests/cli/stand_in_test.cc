#include "cli/command_test.h"

namespace warplab::cli {
namespace {

using StandIn = EitherCompilerTest;
WARPLAB_WITH_EITHER_COMPILER(StandIn);

TEST_P(StandIn, BuildsAMakefileProjectWhoseProgramRunsByItself) {
  write("answer.h", "__device__ int answer();\n");
  write("answer.cu", "#include \"answer.h\"\n__device__ int answer() { return 42; }\n");
  write("main.cu",
        "#include <cstdio>\n#include \"answer.h\"\n__global__ void k() { printf(\"%d\\n\", "
        "answer()); }\n"
        "int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
  write("Makefile",
        "NVCC = nvcc\nARCH = -gencode arch=compute_35,code=sm_35\n"
        "program: main.o answer.o\n\t$(NVCC) $(ARCH) $^ -o $@ -lcudart\n"
        "%.o: %.cu\n\t$(NVCC) $(ARCH) -MD -dc $<\n");
  EXPECT_EQ(output("MAKEFLAGS= make -s NVCC=warplab-nvcc >&2 && ./program"), "42\n");
  EXPECT_THAT(read("main.d"),
              testing::AllOf(testing::StartsWith("main.o :"), HasSubstr("answer.h")));
  EXPECT_THAT(output("warplab-nvcc --version"), HasSubstr("release"));
}

TEST_P(StandIn, StopsAtPtxTextOrDependenciesWhateverTheArchitecture) {
  write("size.h", "#define SIZE 17\n");
  write("a.cu", "#include \"size.h\"\n__global__ void fill(int* at) { *at = SIZE; }\n");
  EXPECT_THAT(output("warplab-nvcc -arch=sm_20 -ptx a.cu && cat a.ptx"),
              HasSubstr(".entry _Z4fill"));
  EXPECT_THAT(output("warplab-nvcc -ptx a.cu -o /dev/fd/1"), HasSubstr(".entry _Z4fill"));
  EXPECT_THAT(output("warplab-nvcc -arch=sm_20 -E a.cu"), HasSubstr("*at = 17;"));
  EXPECT_THAT(output("warplab-nvcc -arch=sm_20 -M -MP -c a.cu"),
              testing::AllOf(testing::StartsWith("a.o : "), HasSubstr("size.h:\n")));
}

using Doctor = CommandTest;

TEST_F(Doctor, NamesWhatItFoundAndHowToGetTheRest) {
  EXPECT_THAT(output("warplab doctor"),
              testing::AllOf(testing::ContainsRegex("ok +clang"), HasSubstr("Ready")));
  const std::string with_nothing = "MAMBA_EXE= PATH=/nowhere \"$(command -v warplab)\" doctor";
  EXPECT_THAT(shell(with_nothing).out, HasSubstr("sudo apt install clang-19"));
  EXPECT_THAT(refusal(with_nothing + " --install-toolkit"), HasSubstr("needs micromamba"));
}

}  // namespace
}  // namespace warplab::cli
