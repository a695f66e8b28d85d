#pragma once

#include <functional>
#include <string>

#include "storage/files.h"
#include "support/bits.h"

namespace warplab::teach {

struct ServerSettings {
  // Empty for the course that came with this warplab.
  std::string course;
  // 0 takes any that is free.
  u32 port = 4173;
  std::string compiler;
  u32 timeout_seconds = 60;
};

// Serves the course and its playground to this machine, until Ctrl-C or one of its kin. Once it
// listens, `announce` gets the address to open, token included.
Result<> serve(const ServerSettings& settings,
               const std::function<void(const std::string& address)>& announce);

}  // namespace warplab::teach
