#pragma once

#include "lower/image.h"
#include "lower/instrumentation.h"
#include "lower/program.h"

namespace warplab::lower {

// The image's variables must have been placed.
Result<Program> lower_kernel(const Image& image, const KernelInfo& kernel,
                             const Instrumentation& instrumentation);

// The first place where a lowered program breaks the rules that program.h states, if any does.
std::optional<std::string> find_flaw(const Program& program);

// The IR as text, for tests and for those who work on warplab: `r2 = add.s32 r0, 0x1`.
std::string dump(const Instruction& instruction);
std::string dump(const Program& program);

}  // namespace warplab::lower
