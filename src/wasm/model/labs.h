#pragma once

#include "gpu/catalogue.h"
#include "gpu/warp.h"
#include "wasm/module.h"

// The labs that need only src/gpu. site/src/labs/answers.ts describes what each returns.
namespace warplab::wasm {

Json thread_index_lab(Request& request);
Json coalescing_lab(Request& request);
Json bank_lab(Request& request);
Json occupancy_lab(Request& request);
Json roofline_lab(Request& request);

// The card that the parameter `gpu` names.
const gpu::Gpu& chosen_gpu(Request& request);

// The parameter `width`, in bytes.
u32 read_width(Request& request);

// The access that the parameter `addresses` lists, or else that `expr` computes, if either is
// given.
std::optional<gpu::WarpAccess> read_custom_access(Request& request, u32 width);

}  // namespace warplab::wasm
