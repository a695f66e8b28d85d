// What JavaScript calls: it writes a JSON object of strings to the buffer that `request_buffer`
// gives, calls `respond`, and reads NUL-terminated JSON: the lab's answer, or {"error": message}.

#include "wasm/module.h"

#include <nlohmann/json.hpp>

#include "support/language.h"

#ifdef __wasm__
#define WARPLAB_EXPORT(name) __attribute__((export_name(name)))
#else
#define WARPLAB_EXPORT(name)
#endif

namespace warplab::wasm {
namespace {

// The request on the way in, and the response on the way out.
std::string exchange;

Request parse_request() {
  const Json given = Json::parse(exchange, nullptr, false);
  Request::Parameters parameters;
  if (given.is_object()) {
    for (const auto& [name, value] : given.items()) {
      if (value.is_string()) parameters[name] = value.get<std::string>();
    }
  }
  return Request(std::move(parameters));
}

}  // namespace

WARPLAB_EXPORT("request_buffer") char* request_buffer(u32 bytes) {
  exchange.assign(bytes, '\0');
  return exchange.data();
}

WARPLAB_EXPORT("respond") const char* respond() {
  Request request = parse_request();
  set_language(request.text("lang") == "zh" ? Language::Chinese : Language::English);
  Json response = answer(request);
  if (const auto& fault = request.fault()) response = {{"error", fault->message}};
  exchange = response.dump(-1, ' ', false, Json::error_handler_t::replace);
  return exchange.c_str();
}

}  // namespace warplab::wasm
