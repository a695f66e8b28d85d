#include <gtest/gtest.h>

#include "toolchain/sources/sources.h"

namespace warplab::toolchain {
namespace {

TEST(Respelling, ChevronsAreClosedUp) {
  EXPECT_EQ(respelt_for_clang("k << <a >> 1, b >> > (c);"), "k <<<a >> 1, b >>> (c);");
  EXPECT_EQ(respelt_for_clang("k<T> < < < 1,\n2 > > >\n();"), "k<T> <<< 1,\n2 >>>\n();");
}

TEST(Respelling, BracesInAConfigurationBecomeDim3) {
  EXPECT_EQ(respelt_for_clang("k<<<{n, f(1, {2})}, {16}>>>({1}, {2});"),
            "k<<<dim3{n, f(1, {2})}, dim3{16}>>>({1}, {2});");
}

TEST(Respelling, RegistersInAssemblyWithOperandsGetTheirSecondPercent) {
  EXPECT_EQ(respelt_for_clang(R"(asm volatile("mov %0, %tid.x;" "@%p ret;" :: "r"(a %b));)"),
            R"(asm volatile("mov %0, %%tid.x;" "@%%p ret;" :: "r"(a %b));)");
}

TEST(Respelling, WhatClangAcceptsIsLeftAlone) {
  for (const char* text : {
           "k<<<dim3{1, 2}, 3>>>(x);",
           "friend S& operator << <>(S&, A<B<C<int> > >(int));",
           "A<B<C<int>> >(x); // k << <1, 2 >> >()",
           R"(asm("mov %0, %%clock; %w1 %k[x]" : "=r"(a));)",
           R"(asm("mov %r, %tid.x;"); c ? printf("%d") : 0;)",
           "<<<",
           "asm:",
       }) {
    EXPECT_EQ(respelt_for_clang(text), text);
  }
}

}  // namespace
}  // namespace warplab::toolchain
