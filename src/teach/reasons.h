#pragma once

#include <array>
#include <string_view>

// Why a submission fails, as JSON and exercises.toml name it. A kind of finding is a reason too.
namespace warplab::teach::reason {

// Stands in their place where there is none.
inline constexpr std::string_view kPassed = "passed";
inline constexpr std::string_view kMissing = "missing";
inline constexpr std::string_view kUnreadable = "unreadable";
inline constexpr std::string_view kEmpty = "empty";
inline constexpr std::string_view kCompileError = "compile-error";
inline constexpr std::string_view kSignature = "signature";
inline constexpr std::string_view kWrongAnswer = "wrong-answer";
inline constexpr std::string_view kLaunchFailed = "launch-failed";
inline constexpr std::string_view kCrash = "crash";
inline constexpr std::string_view kEarlyExit = "early-exit";
inline constexpr std::string_view kUnsupported = "unsupported";
inline constexpr std::string_view kForbidden = "forbidden";
inline constexpr std::string_view kInstructionLimit = "instruction-limit";
inline constexpr std::string_view kOutputLimit = "output-limit";
inline constexpr std::string_view kMemoryLimit = "memory-limit";
inline constexpr std::string_view kProcessLimit = "process-limit";
inline constexpr std::string_view kTimeLimit = "time-limit";
// warplab could not judge it, so the mark says nothing about the submission.
inline constexpr std::string_view kNotJudged = "not-judged";
// Followed by the budget's name.
inline constexpr std::string_view kOverBudget = "over-budget:";

// Those that an exercise may expect of its starter, besides findings and budgets.
inline constexpr std::array kExpectable{
    kEmpty,     kCompileError, kSignature,        kWrongAnswer, kLaunchFailed, kCrash,
    kEarlyExit, kForbidden,    kInstructionLimit, kOutputLimit, kMemoryLimit};

}  // namespace warplab::teach::reason
