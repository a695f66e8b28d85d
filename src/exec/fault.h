#pragma once

#include <string>

#include "support/dim3.h"
#include "support/source_line.h"

namespace warplab::exec {

enum class FaultKind : u8 {
  IllegalAddress,
  MisalignedAddress,
  IllegalInstruction,
  InvalidFunction,
  StackOverflow,
  Trap,
  Assert,
  // No resident thread can ever make progress.
  Hang,
  // Not the program's fault: warplab lacks the instruction or call.
  Unsupported,
  Cancelled,
  // LaunchConfig::instructions_left ran out.
  InstructionLimit,
};

// Why a launch ended early.
struct Fault {
  FaultKind kind = FaultKind::Trap;
  // What happened, in the user's language: "4-byte write to 0x10, which is not device memory".
  std::string what;
  SourceLine where;
  Dim3 block{0, 0, 0};
  Dim3 thread{0, 0, 0};
  u64 address = 0;
};

}  // namespace warplab::exec
