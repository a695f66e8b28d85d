#include "cli/command.h"
#include "storage/cache.h"
#include "support/environment.h"

namespace warplab::cli {
namespace {

constexpr const char* kUsualCourse = "http://127.0.0.1:4173";

std::string course_key() { return digest({"course address"}); }

std::string root_of_course(std::string address) {
  address = address.substr(0, address.find('#'));
  while (address.ends_with('/')) address.pop_back();
  if (address.ends_with("/zh")) address.resize(address.size() - 3);
  return address;
}

}  // namespace

void remember_course(const std::string& address) {
  // Without a cache, links lead to the usual port.
  if (const auto cache = Cache::open()) {
    static_cast<void>(cache->store(course_key(), {root_of_course(address)}, {}));
  }
}

std::string course_address() {
  const std::string chosen = environment_variable("WARPLAB_COURSE_URL");
  if (!chosen.empty()) return root_of_course(chosen);
  const auto cache = Cache::open();
  const auto served = cache ? cache->find(course_key()) : std::nullopt;
  return served ? served->text : kUsualCourse;
}

}  // namespace warplab::cli
