#include "cli/command_test.h"

namespace warplab::cli {
namespace {

using Compiling = EitherCompilerTest;
using testing::AllOf;
WARPLAB_WITH_EITHER_COMPILER(Compiling);

TEST_P(Compiling, FilesAsPeopleSaveThemKeepTheirNamesAndLines) {
  const std::string place = "my \"作业\", $x's";
  write("main",
        "#include \"头.h\"\r\n__global__ void k(int* p) {\r\n  *p = VALUE;\r\n}\r\n"
        "int main() { printf(\"%d %d\\n\", VALUE, __LINE__); k<<<1, 1>>>(0); "
        "cudaDeviceSynchronize(); }");
  write(place + "/头.h", "// \xd5\x5c\n#define VALUE 42\n#include <cstdio>\n");
  const Ran ran = shell(
      "iconv -t UTF-16 main >\"$(echo my*)/a b.CU\"; chmod a-w my*; cd my*; warplab run 'a b.CU' "
      "--json ../a.json; "
      "chmod u+w .");
  EXPECT_EQ(ran.out, "42 5\n");
  EXPECT_THAT(ran.err, HasSubstr("warplab: a b.CU:3"));
  EXPECT_THAT(read("a.json"), HasSubstr(replace_all(place, "\"", "\\\"") + "/a b.CU"));
}

TEST_P(Compiling, SeveralFilesLinkAndGetSeparateCompilationWhenTheyNeedIt) {
  write("main.cpp",
        "#include <cuda_runtime.h>\n#include <cstdio>\nextern \"C\" int base();\nint run(int);\n"
        "int main() { printf(\"%d %s\\n\", run(base()), TEXT); return cudaGetLastError(); }\n");
  write("base.c", "int base(void) { int class = 20; return class; }\n");
  write("library.cu",
        "__device__ int offset = 2;\n__device__ int twice(int x) { return 2 * x; }\n");
  write("kernel.cu", R"(extern __device__ int offset;
__device__ int twice(int);
static __global__ void k(int* x) { *x = twice(*x) + offset; }
int run(int value) {
  int* x;
  cudaMallocManaged(&x, sizeof *x);
  *x = value;
  k<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  return *x;
}
)");
  const std::string command =
      "warplab run main.cpp base.c library.cu kernel.cu -std=c++17 -lcuda '-DTEXT=\"a, b\"'";
  const Ran ran = shell(command);
  EXPECT_EQ(ran.out, "42 a, b\n") << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("added -rdc=true"));
  EXPECT_EQ(shell(command).err, ran.err);
}

TEST_P(Compiling, AChangedLibraryIsLinkedAgainHoweverItIsNamed) {
  write("m.cu", "#include <cstdio>\nint f();\nint main() { printf(\"%d\", f()); }\n");
  // Each compilation by nvcc takes seconds.
  const std::string runs = compiler_ == "nvcc"
                               ? "warplab run m.cu -Xlinker libf.a"
                               : "warplab run m.cu -Xlinker libf.a; LIBRARY_PATH=\"$PWD/a b\" "
                                 "warplab run m.cu -lf; warplab run m.cu thin.a";
  const auto with = [&](const std::string& value) {
    return output("echo 'int f() { return " + value +
                  "; }' >f.cc; g++ -c f.cc; ar rc libf.a f.o; "
                  "mkdir -p 'a b'; cp libf.a 'a b'; [ -e thin.a ] || ar rcT thin.a f.o; " +
                  runs);
  };
  EXPECT_THAT(with("1"), testing::MatchesRegex("1+"));
  EXPECT_THAT(with("2"), testing::MatchesRegex("2+"));
}

TEST_P(Compiling, DebugBuildsAndPerThreadStreamsWork) {
  write("a.cu", R"(#include <cstdio>
__global__ void k() { dim3 at = threadIdx; printf("%d %g\n", at.x, sqrtf(__popc(0x1ff))); }
int main() {
  // Only the per-thread default stream can be captured.
  cudaGraph_t graph;
  size_t nodes = 0;
  cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
  k<<<1, 1>>>();
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphGetNodes(graph, nullptr, &nodes);
  printf("%zu\n", nodes);
  k<<<1, 1>>>();
  return cudaStreamSynchronize(0);
}
)");
  EXPECT_EQ(output("warplab run a.cu -G --default-stream per-thread"), "1\n0 3\n");
}

TEST_P(Compiling, ArchitecturesBehaveAsOnTheCard) {
  write("a.cu", kHello);
  const Ran old = shell("warplab run a.cu -arch=sm_35 --gpu v100");
  EXPECT_EQ(old.out, kHelloOutput);
  EXPECT_THAT(old.err, HasSubstr("cannot compile for sm_35"));
  const Ran newer = shell("warplab run a.cu -arch=sm_100 --gpu h100");
  EXPECT_EQ(newer.out, "");
  EXPECT_THAT(newer.err, HasSubstr("b200"));

  write("b.cu", "__global__ void k(int* x) { *x = __reduce_add_sync(~0u, *x); }\nint main() {}\n");
  EXPECT_THAT(refusal("warplab run b.cu --gpu t4"), AllOf(HasSubstr("sm_80"), HasSubstr("a100")));
}

TEST_P(Compiling, BookCodeRunsWithTheModernSpelling) {
  write("a.cu", R"(#include <cstdio>
__global__ void k(int* out) {
  int sum = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down(sum, step);
  const int odd = __popc(__ballot(threadIdx.x & 1));
  if (threadIdx.x == 0) *out = sum + odd;
}
int main() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  int clockRate = card.clockRate;
  int* out;
  cudaMallocManaged(&out, sizeof *out);
  cudaMemPrefetchAsync(out, sizeof *out, 0);
  cudaMemAdvise(out, sizeof *out, cudaMemAdviseSetAccessedBy, cudaCpuDeviceId);
  cudaGraph_t graph;
  size_t edges = 9;
  cudaGraphCreate(&graph, 0);
  cudaGraphGetEdges(graph, nullptr, nullptr, &edges);
  k<<<1, 32>>>(out);
  cudaThreadSynchronize();
  printf("%d %d %zu\n", *out, clockRate, edges);
  return cudaGetLastError();
}
)");
  const Ran ran = shell("warplab run a.cu");
  EXPECT_THAT(ran, testing::FieldsAre(0, "512 1980000 0\n", HasSubstr("a.cu:4: note:")));
  EXPECT_THAT(ran.err, AllOf(HasSubstr("__shfl_down_sync("), HasSubstr("__ballot_sync(")));
}

TEST_P(Compiling, WhatNvccLetsPassRunsAsCxx20) {
  write("a.cu", R"(#include <nvToolsExt.h>
#include <sm_60_atomic_functions.h>
#include <cstdio>
__device__ int store_lane(int* at) { asm("mov.u32 %0, %laneid;" : "=r"(*at)); }
__global__ void k() {
  int* lane = new int;
  store_lane(lane);
  cudaGridDependencySynchronize();
  printf("%d ", *lane);
}
int main() {
  nvtxRangePush("launch");
  k << <{1, 1}, {1, 2} >> > ();
  cudaLaunchHostFunc(0, [](void*) { puts("then the host"); }, nullptr);
  return cudaDeviceSynchronize();
}
)");
  EXPECT_THAT(shell("warplab run a.cu -std=c++20 -lnvToolsExt"),
              testing::FieldsAre(0, "0 1 then the host\n", testing::_));
}

TEST_P(Compiling, SharedObjectsAreNotConstructed) {
  write("types.h", R"(struct Vector {
  __device__ Vector(float x = 7) : x(x) {}
  float x;
};
struct Best { int at = -1; };
)");
  write("a.cu", R"(#include <cstdio>
#include "types.h"
template <class T>
__global__ void k(int n) {
  __shared__ T tile[32], other[2];
  static __shared__ Best best;
  [=] { tile[threadIdx.x] = T(threadIdx.x); }();
  if (threadIdx.x == 0) other[0] = other[1] = T(), best.at = 5;
  __syncthreads();
  if (threadIdx.x == 0) printf("%g %g\n", tile[best.at].x, other[n].x);
}
int main(int count, char**) {
  k<Vector><<<1, 32>>>(count);
  return cudaDeviceSynchronize();
}
)");
  EXPECT_THAT(shell("warplab check a.cu"), testing::FieldsAre(0, "5 7\n", testing::_));
  EXPECT_THAT(shell("warplab check a.cu -- far").err, HasSubstr("byte 8 of other"));
}

TEST_P(Compiling, HeadersLeaveAProgramItsNamesAndHabits) {
  write("a.cu", R"(#define M 16
#define N 16
#define K 16
#include <cooperative_groups.h>
#include <mma.h>
#include <cstdio>
__device__ long long atomicAdd(long long* at, long long value) { return *at += value; }
struct Pair { float x, y; };
__global__ void k(int n, int racing) {
  __shared__ half halves[2];
  __shared__ Pair sum;
  volatile half* watched = halves;
  if (threadIdx.x == 0) watched[0] = __float2half(n), sum.x = n;
  if (racing || threadIdx.x == 0) sum.y = threadIdx.x;
  __syncthreads();
#pragma unroll
  long long total = FLT_MAX > 1;
  if (threadIdx.x == 0) printf("%lld %g %g\n", atomicAdd(&total, 2), float(halves[0]), sum.x + sum.y);
}
int main(int count, char**) {
  k<<<1, 32>>>(4, count > 1);
  return cudaDeviceSynchronize();
}
)");
  EXPECT_THAT(shell("warplab check a.cu"), testing::FieldsAre(0, "3 4 4\n", testing::_));
  EXPECT_THAT(shell("warplab check a.cu -- race").err, HasSubstr("writes sum and another"));
}

TEST_P(Compiling, AMemberDefinedWithoutItsQualifierRunsOrIsExplained) {
  write("a.cu", "struct A { __device__ int f(); };\nint A::f() { return 1; }\nint main() {}\n");
  const Ran ran = shell("warplab run a.cu");
  if (GetParam() == std::string("nvcc")) {
    EXPECT_EQ(ran.status, 0);
  } else {
    EXPECT_THAT(ran.err, HasSubstr("repeated on its definition"));
  }
}

TEST_P(Compiling, WhatCannotRunSaysWhy) {
  write("a.cu", "\ntexture<float, 2> image;\nint main() {}\n");
  EXPECT_THAT(refusal("warplab run a.cu"),
              AllOf(HasSubstr("a.cu:2"), HasSubstr("cudaCreateTextureObject")));
  write("b.cpp", "extern \"C\" int cudnnCreate(void*);\nint main() { cudnnCreate(0); }\n");
  EXPECT_THAT(refusal("warplab run b.cpp -lcudnn"), HasSubstr("uses cuDNN"));
  write("c.cpp", R"(extern "C" int cuGetExportTable(), cuIpcGetMemHandle();
int main(int count, char**) { return count > 1 ? cuGetExportTable() : cuIpcGetMemHandle(); })");
  EXPECT_THAT(refusal("warplab run c.cpp -lcuda"),
              AllOf(HasSubstr("c.cpp:2"), HasSubstr("cuIpcGetMemHandle")));
  EXPECT_THAT(refusal("warplab run c.cpp -lcuda -- static"), HasSubstr("-cudart shared"));
}

TEST_P(Compiling, WgmmaNeedsHoppersOwnTarget) {
  write("a.cu",
        "__global__ void k() { asm volatile(\"wgmma.fence.sync.aligned;\"); }\nint main() {}\n");
  EXPECT_THAT(refusal("warplab run a.cu"), AllOf(HasSubstr("wgmma"), HasSubstr("sm_90")));
}

using Cubins = CommandTest;

TEST_F(Cubins, OneWithLineInformationHoldsItsPtx) {
  if (shell("command -v nvcc").out.empty()) GTEST_SKIP() << "no nvcc";
  write("k.cu", "extern \"C\" __global__ void k(int* out) { *out = 42; }\n");
  write("load.c", R"(#include <cuda.h>
int main(int count, char** words) {
  CUcontext context; CUmodule module; CUfunction k; CUdeviceptr out;
  void* arguments[] = {&out};
  cuInit(0); cuCtxCreate(&context, 0, 0, 0); cuMemAllocManaged(&out, 4, CU_MEM_ATTACH_GLOBAL);
  if (cuModuleLoad(&module, words[1]) == CUDA_ERROR_INVALID_IMAGE) return 7;
  cuModuleGetFunction(&k, module, "k");
  cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
  cuCtxSynchronize();
  return *(int*)out;
})");
  EXPECT_EQ(
      shell(R"(nvcc -arch=sm_90 -ptx -lineinfo k.cu; nvcc -arch=sm_90 -cubin k.cu -o bare.cubin
nvcc -arch=sm_90 -cubin -Xptxas -lineinfo k.ptx; head -c 200 k.cubin >short.cubin
for name in k short bare; do warplab run --compiler clang load.c -- $name.cubin; echo $?; done)")
          .out,
      "42\n7\n125\n");
}

using Clang = CommandTest;

TEST_F(Clang, ReportsQuoteUtf16AsText) {
  write("plain",
        "__global__ void k(int* p) { p[threadIdx.x] = 1; }  // 越界\r\n"
        "int main() { int* counts; cudaMalloc(&counts, 4); k<<<1, 2>>>(counts); }\r\n");
  output("iconv -f UTF-8 -t UTF-16 plain >a.cu");
  EXPECT_THAT(shell("warplab check a.cu").err,
              testing::AllOf(HasSubstr("a.cu:1: error: write to element 1 of counts"),
                             HasSubstr("越界\n")));
  EXPECT_THAT(output("warplab profile a.cu --html -"), HasSubstr("越界"));
}

TEST_P(Compiling, AnAlignedStructureIsCopiedSixteenBytesAtATime) {
  write("a.cu", R"(struct __align__(16) Eight { float values[8]; };
struct Loose { double x, y; };
__global__ void k(const float4* in, float4* out, Eight* eights, Loose* loose) {
  out[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x + 32] = make_float4(0, 0, 0, 0);
  eights[threadIdx.x] = eights[threadIdx.x + 32];
  loose[threadIdx.x] = loose[threadIdx.x + 32];
})");
  EXPECT_EQ(
      output("warplab-nvcc -ptx a.cu; for access in ld st; do "
             "grep -cE \"$access.global.(v4..32|v2..64)\" a.ptx; done; grep -c st.global a.ptx"),
      "3\n4\n6\n");
}

TEST_F(Clang, CompiledHeadersFollowTheMacrosThatChangeThem) {
  use_empty_cache();
  write("a.cu", "int main() { assert(LIMIT < 0); return LIMIT; }");
  EXPECT_EQ(shell("warplab run a.cu -DLIMIT=3 -DNDEBUG").status, 3);
  EXPECT_EQ(shell("warplab run a.cu -DLIMIT=4 -DNDEBUG").status, 4);
  EXPECT_EQ(shell("warplab run a.cu -DLIMIT=4").status, 128 + SIGABRT);
}

TEST_F(Clang, TakesHostOptionsThatWereMeantForGcc) {
  write("a.cu", "int main() { int unused; return 7; }");
  const Ran ran = shell("warplab run a.cu -Xcompiler -Wall,-Werror,-fno-gnu-unique");
  EXPECT_EQ(ran.status, 7);
  EXPECT_THAT(ran.err, HasSubstr("-fno-gnu-unique, so it is left out"));
}

TEST_F(Clang, ARegisterLimitReachesTheKernelsWithoutBounds) {
  write("a.cu", "__global__ void plain() {}\n__global__ void __launch_bounds__(64) bounded() {}\n");
  EXPECT_EQ(output("warplab-nvcc -ptx -maxrregcount 24 a.cu; grep -o '^.maxn[a-z]* [0-9]*' a.ptx"),
            ".maxnreg 24\n.maxntid 64\n");
}

TEST_F(Clang, AVersionWithoutThePluginWorksAndSaysWhatIsLost) {
  write("newer",
        "#!/bin/sh\n[ \"$1\" = --version ] && exec echo clang version 99.0.0\nexec clang-19 "
        "\"$@\"\n");
  write("a.cu", kHello);
  write("b.cu", "__global__ void __cluster_dims__(2) k() {}\nint main() {}\n");
  EXPECT_THAT(shell("chmod +x newer; warplab run --compiler ./newer a.cu"),
              testing::FieldsAre(0, kHelloOutput, HasSubstr("no plugin that this clang 99")));
  EXPECT_THAT(refusal("warplab run --compiler ./newer b.cu"), HasSubstr("__cluster_dims__ needs"));
}

TEST_F(Clang, ALoadThatLeavesItsLoopKeepsItsLine) {
  write("a.cu", R"(__global__ void k(const float* in, float* sums, int n) {
  int row = threadIdx.x;
  for (int i = 0; i < n; ++i)
    sums[row] += in[i];
}
int main() { float* in; cudaMallocManaged(&in, 64); k<<<1, 1>>>(in, nullptr, 16); cudaFree(in); }
)");
  EXPECT_THAT(shell("warplab run a.cu").err, AllOf(HasSubstr("a.cu:4: error"), HasSubstr("read")));
}

TEST_F(Clang, TheHostMayHaveAddressSanitizer) {
  write("a.cu", kHello);
  EXPECT_EQ(output("ASAN_OPTIONS=detect_leaks=0 warplab run a.cu -fsanitize=address"),
            kHelloOutput);
}

TEST_F(Clang, AProgramsOwnMissingFunctionIsNotBlamedOnWarplab) {
  write("a.c", "int cuda_vector_add(void);\nint main() { return cuda_vector_add(); }");
  EXPECT_THAT(refusal("warplab run a.c"),
              AllOf(HasSubstr("cuda_vector_add"), Not(HasSubstr("does not support"))));
}

TEST_F(Clang, SaysWhatNeedsTheToolkit) {
  for (const char* source :
       {"#include <thrust/sort.h>", "#include <cub/cub.cuh>", "#include <curand_mtgp32_host.h>",
        "__global__ void k() { k<<<1, 1>>>(); }"}) {
    write("a.cu", source);
    EXPECT_THAT(refusal("warplab run a.cu"), HasSubstr("warplab doctor --install-toolkit"))
        << source;
  }
  write("a.cu", "#include <curand_kernel.h>\n__global__ void k(curandStateSobol32*) {}");
  EXPECT_THAT(refusal("warplab run a.cu"), HasSubstr("this part of cuRAND needs nvcc"));
  write("a.cu", "#include <cusolverDn.h>");
  EXPECT_THAT(refusal("warplab run a.cu"), HasSubstr("uses cuSOLVER"));
}

}  // namespace
}  // namespace warplab::cli
