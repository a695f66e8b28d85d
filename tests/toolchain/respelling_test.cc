#include <gtest/gtest.h>

#include "toolchain/sources/respelling.h"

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

constexpr const char* kConstructed = "struct A { int x = 1; };";

TEST(Respelling, SharedObjectsBecomeMembersOfUnions) {
  EXPECT_EQ(respelt_for_clang("{ __shared__ A<1, 2> a[n > 1], b; }", kConstructed),
            "{ static __shared__ union {  A<1, 2> a[n > 1]; char __warplab_a = 0; }; "
            "static __shared__ union { A < 1 , 2 >  b; char __warplab_b = 0; }; }");
  EXPECT_EQ(respelt_for_clang("case 1: volatile A static __shared__ a;", kConstructed),
            "case 1: static __shared__ union { volatile A   a; char __warplab_a = 0; };");
  for (const char* text :
       {"__shared__ float4 a[2];", "extern __shared__ A a[];", "__shared__ A* a;",
        "__shared__ struct { A b; } a;", "#define X __shared__ A a;", "__shared__ a;",
        "__shared__;", "__shared__ A a"}) {
    EXPECT_EQ(respelt_for_clang(text, kConstructed), text);
  }
}

TEST(Respelling, OnlyConstructorsAndInitialisersCallForIt) {
  const std::string text = "__shared__ A a;";
  for (const char* code :
       {"class A : B { public: A(); };", "typedef struct { void f() {} int x{}; } A;"}) {
    EXPECT_NE(respelt_for_clang(text, code), text) << code;
  }
  for (const char* code : {"template <class T> void f() { int x = 1; } int y = 2; struct",
                           "struct A { static const int n = 1; int f() { int y = 2; } int x; };",
                           "struct A { __device__ A() {} __device__ ~A() {} };"}) {
    EXPECT_EQ(respelt_for_clang(text, code), text) << code;
  }
}

TEST(Respelling, UnrollingNeedsALoop) {
  EXPECT_EQ(respelt_for_clang("#pragma unroll 4\nint s;\n#pragma unroll\n// why\nfor (;;);"),
            "\nint s;\n#pragma unroll\n// why\nfor (;;);");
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
