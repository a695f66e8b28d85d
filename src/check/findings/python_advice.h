#pragma once

#include "check/host.h"

namespace warplab::check {

// Advice speaks of CUDA C++. This rewords it for a line of Triton or Numba, and for a tensor.
void advise_for_python(Finding& finding, Host& host);

}  // namespace warplab::check
