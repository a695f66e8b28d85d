#pragma once

#include <array>

// Why a submission fails, as JSON and exercises.toml name it. A kind of finding is a reason too.
namespace warplab::teach::reason {

// Stands in their place where there is none.
inline constexpr const char* kPassed = "passed";
inline constexpr const char* kMissing = "missing";
inline constexpr const char* kUnreadable = "unreadable";
inline constexpr const char* kEmpty = "empty";
inline constexpr const char* kCompileError = "compile-error";
inline constexpr const char* kSignature = "signature";
inline constexpr const char* kWrongAnswer = "wrong-answer";
inline constexpr const char* kLaunchFailed = "launch-failed";
inline constexpr const char* kCrash = "crash";
inline constexpr const char* kEarlyExit = "early-exit";
inline constexpr const char* kUnsupported = "unsupported";
inline constexpr const char* kForbidden = "forbidden";
inline constexpr const char* kInstructionLimit = "instruction-limit";
inline constexpr const char* kOutputLimit = "output-limit";
inline constexpr const char* kMemoryLimit = "memory-limit";
inline constexpr const char* kProcessLimit = "process-limit";
inline constexpr const char* kTimeLimit = "time-limit";
// warplab could not judge it, so the mark says nothing about the submission.
inline constexpr const char* kNotJudged = "not-judged";
// Followed by the budget's name.
inline constexpr const char* kOverBudget = "over-budget:";

// Those that an exercise may expect of its starter, besides findings and budgets.
inline constexpr std::array kExpectable{
    kEmpty,     kCompileError, kSignature,        kWrongAnswer, kLaunchFailed, kCrash,
    kEarlyExit, kForbidden,    kInstructionLimit, kOutputLimit, kMemoryLimit,  kUnsupported};

}  // namespace warplab::teach::reason
