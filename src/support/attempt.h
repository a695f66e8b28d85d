#pragma once

#include <type_traits>

#include "support/error.h"

namespace warplab {

// Catches an Error that is thrown. It is not in error.h, as the labs are built without exceptions.
template <class Compute>
Result<std::invoke_result_t<Compute>> attempt(Compute compute) {
  try {
    return compute();
  } catch (const Error& error) {
    return std::unexpected(error);
  }
}

}  // namespace warplab
