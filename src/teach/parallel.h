#pragma once

#include <cstddef>
#include <functional>

namespace warplab::teach {

// Calls `work` with each index below `count`, on `jobs` threads, or one for each core if that is 0.
// It starts no more after an interruption().
void for_each_in_parallel(std::size_t count, unsigned jobs,
                          const std::function<void(std::size_t)>& work);

}  // namespace warplab::teach
