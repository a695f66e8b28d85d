#pragma once

#include "lower/program.h"

// What a kernel's code says of all its launches.
namespace warplab::runtime {

// Its results may depend on the order of its blocks even without a race: it has atomics or flags in
// global memory, or allocates.
bool depends_on_block_order(const lower::Program& program);
// Any such atomics only accumulate, one element each, and nothing uses their results.
bool only_accumulates_globally(const lower::Program& program);
// It may wait for the host, or tell it of its progress, through memory that both can see.
bool may_talk_to_host(const lower::Program& program);
bool has_loops(const lower::Program& program);
bool reads_grid_id(const lower::Program& program);

// It allocates, launches or the like.
bool calls_device_runtime(const lower::Program& program);

}  // namespace warplab::runtime
