#include <gmock/gmock.h>

#include "source/lexer.h"
#include "source/pointers.h"
#include "source/statements.h"

namespace warplab::source {
namespace {

using testing::ElementsAre;

TEST(Lexer, CommentsAndLiteralsAreBlanked) {
  EXPECT_EQ(code_only("a/*b\n*/c \"d\\\"//\" '\"' 1'000/2 R\"x()\")x\"e // f\ng"),
            "a   \n  c \"     \" ' ' 1'000/2 R\"      \"e     \ng");
  EXPECT_EQ(code_only("L'\"' a; FOOR\"(\" b; // c \\\n d\ne"),
            "L' ' a; FOOR\" \" b;       \n  \ne");
  EXPECT_THAT(code_only({"a /*", "", "b */ c"}), ElementsAre("a   ", "", "     c"));
}

TEST(Lexer, TextMayEndAnywhere) {
  const std::string text = "u8R\"x(a)x\" '\\'' \"\\\"\" 1'0e+3 /* b */ // c \\\n";
  for (std::size_t size = 0; size <= text.size(); ++size) {
    EXPECT_EQ(code_only(text.substr(0, size)).size(), size);
  }
}

TEST(Statements, StringsAndCommentsAreNotCode) {
  EXPECT_TRUE(drops_result(R"(puts("http://a"); cudaFree(p);)", "", "cudaFree"));
  EXPECT_TRUE(drops_result(R"(puts(":( cudaFree"); /* ( */ cudaFree(p);)", "", "cudaFree"));
  EXPECT_THAT(variables_allocated_by(R"(log("//"); cudaMalloc(/* &old */ &d_in, n);)"),
              ElementsAre("d_in"));
  EXPECT_THAT(variables_allocated_by(R"x(puts("cudaMalloc(&a, n)");)x"), ElementsAre());
}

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

TEST(Members, AreTakenOnlyOfTheArrayThatTheLineShows) {
  EXPECT_TRUE(may_select_member("s", "out[i] = s[at[i]][j].y;"));
  EXPECT_TRUE(may_select_member("bodies", "out[i] = p[i].y;"));
  EXPECT_FALSE(may_select_member("d_out", "out[threadIdx.x] = s[i].y;"));
  EXPECT_FALSE(may_select_member("sums", "out[threadIdx.x] = in[i"));
}

}  // namespace
}  // namespace warplab::source
