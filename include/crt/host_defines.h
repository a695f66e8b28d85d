// All that this name promises is in cuda_runtime.h.
#pragma once

#include "cuda_runtime.h"
