#pragma once

#include <expected>
#include <string>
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

}  // namespace warplab
