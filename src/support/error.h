#pragma once

#include <expected>
#include <string>
#include <type_traits>
#include <utility>

namespace warplab {

// Why warplab could not do something, in words for the user.
struct Error {
  std::string message;
};

template <class T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> failure(std::string message) {
  return std::unexpected(Error{std::move(message)});
}

// Catches an Error that is thrown.
template <class Compute>
Result<std::invoke_result_t<Compute>> attempt(Compute compute) {
  try {
    return compute();
  } catch (const Error& error) {
    return std::unexpected(error);
  }
}

}  // namespace warplab
