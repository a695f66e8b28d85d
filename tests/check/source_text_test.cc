#include "check/findings/source_text.h"

#include <gtest/gtest.h>

namespace warplab::check {
namespace {

TEST(DropsResult, OfACallThatIsAStatement) {
  for (const char* line : {"  cudaFree(p);", "for (int i = f(0); i < n; ++i) cudaFree(p[i]);",
                           "if (p) cudaFree(p); else cudaFree(q);", "~Buffer() { cudaFree(p); }",
                           "} else { cudaFree(p); }", "use(p); cudaFree(p);  // cudaFree"}) {
    EXPECT_TRUE(drops_result(line, "{", "cudaFree")) << line;
  }
}

TEST(DropsResult, NotOfOneWhoseStatusIsTaken) {
  for (const char* line :
       {"cudaCheck(cudaFree(p));", "status = cudaFree(p);", "if (p) return cudaFree(p);",
        "(void)cudaFree(p);", "cudaError_t status{cudaFree(p)};", "for (; cudaFree(p);) wait();",
        "cudaFree(p); CHECK(cudaFree(q));", "release(p);  // cudaFree"}) {
    EXPECT_FALSE(drops_result(line, "{", "cudaFree")) << line;
  }
  EXPECT_FALSE(drops_result("cudaFree(p));", "CHECK(", "cudaFree"));
}

}  // namespace
}  // namespace warplab::check
