#pragma once

#include <string>

namespace warplab::teach {

// Why the server will not do what a request asks.
struct Refusal {
  int status;
  // For programs. The playground words each in the language of its page.
  std::string code;
  std::string message;
};

}  // namespace warplab::teach
