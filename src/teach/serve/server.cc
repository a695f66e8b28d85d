#include "teach/serve/server.h"

#include <httplib.h>

#include <cerrno>
#include <cstring>
#include <future>

#include "teach/serve/course.h"
#include "teach/serve/guard.h"
#include "teach/serve/playground.h"
#include "teach/serve/reply.h"
#include "teach/serve/storage.h"

namespace warplab::teach {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kJsonType = "application/json";
constexpr const char* kJsonLinesType = "application/x-ndjson";
constexpr int kTooLarge = 413;
constexpr std::chrono::milliseconds kInterruptionInterval{100};

// Through a provider, since httplib would otherwise spend seconds on compressing it.
void send_bytes(Response& response, std::string bytes, const std::string& media_type) {
  const std::size_t size = bytes.size();
  if (size == 0) return response.set_content("", media_type);
  response.set_content_provider(
      size, media_type,
      [bytes = std::move(bytes)](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        // A Range header may ask for more than there is.
        return offset < bytes.size() &&
               sink.write(bytes.data() + offset, std::min(length, bytes.size() - offset));
      });
}

void send_refusal(Response& response, const Refusal& refusal) {
  response.status = refusal.status;
  response.set_content(refusal_reply(refusal), kJsonType);
}

std::optional<Refusal> objection_to(const Request& request, const Guard& guard) {
  const std::string origin = request.get_header_value("Origin");
  std::optional<Refusal> refusal =
      guard.check_address(request.get_header_value("Host"),
                          request.has_header("Origin") ? std::optional(origin) : std::nullopt);
  if (refusal || request.method == "GET" || request.method == "HEAD") return refusal;
  refusal = guard.check_token(request.get_header_value("Authorization"));
  if (refusal) return refusal;
  // httplib limits only a body whose length is given, and only as it was sent.
  if (!request.has_header("Content-Length") || request.has_header("Transfer-Encoding") ||
      request.has_header("Content-Encoding")) {
    return Refusal{411, "size",
                   tr("a request must give its Content-Length, and have no encoding",
                      "请求必须给出 Content-Length，且不能带有编码")};
  }
  return std::nullopt;
}

void add_guards(httplib::Server& server, const Guard& guard) {
  using enum httplib::Server::HandlerResponse;
  server.set_pre_routing_handler([&guard](const Request& request, Response& response) {
    const std::optional<Refusal> refusal = objection_to(request, guard);
    if (refusal) send_refusal(response, *refusal);
    return refusal ? Handled : Unhandled;
  });
  // The unread body of a refused request must never be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_payload_max_length(kMostRequestBytes);
  server.set_error_handler(httplib::Server::Handler([](const Request&, Response& response) {
    if (response.status != kTooLarge) return;
    send_refusal(response, {kTooLarge, "size",
                            tr("the request is larger than {} KiB", "请求超过了 {} KiB",
                               kMostRequestBytes >> 10)});
  }));
  // Inside another site's frame, the playground could be clicked by stealth.
  server.set_default_headers({{"X-Frame-Options", "DENY"}, {"X-Content-Type-Options", "nosniff"}});
}

void add_course_routes(httplib::Server& server, const Course& course) {
  server.Get(".*", [&course](const Request& request, Response& response) {
    if (request.path == "/" && course.base() != "/") return response.set_redirect(course.base());
    std::optional<CourseFile> file = course.find(request.path);
    if (!file && course.find(request.path + '/')) return response.set_redirect(request.path + '/');
    // An asset's name changes with its contents.
    const bool lasts = file && request.path.starts_with(course.base() + "assets/");
    response.set_header("Cache-Control", lasts ? "max-age=86400" : "no-cache");
    if (!file) {
      response.status = 404;
      file = course.missing_page();
    }
    send_bytes(response, std::move(file->bytes), file->media_type);
  });
}

// A line for each piece of output, and then the reply or the refusal.
void send_as_it_runs(Response& response, Playground& playground, const Job& job) {
  response.set_chunked_content_provider(
      kJsonLinesType, [&playground, job](std::size_t /*offset*/, httplib::DataSink& sink) {
        const auto send_line = [&](std::string json) {
          json += '\n';
          return sink.write(json.data(), json.size());
        };
        const Playground::Reply reply = playground.perform(job, [&](const std::string& lines) {
          if (!send_line(printed_notice(lines))) playground.stop();
        });
        send_line(reply ? *reply : refusal_reply(reply.error()));
        sink.done();
        return true;
      });
}

void add_playground_routes(httplib::Server& server, Playground& playground) {
  server.Post("/api/v1/job", [&playground](const Request& request, Response& response) {
    const Result<Job> job = Job::parse(request.body);
    if (!job) return send_refusal(response, {400, "malformed", job.error().message});
    if (request.get_header_value("Accept") == kJsonLinesType) {
      return send_as_it_runs(response, playground, *job);
    }
    Playground::Reply reply = playground.perform(*job);
    if (!reply) return send_refusal(response, reply.error());
    send_bytes(response, std::move(*reply), kJsonType);
  });
  server.Post("/api/v1/storage", [](const Request& request, Response& response) {
    auto items = exchange_items(request.body);
    if (!items) return send_refusal(response, items.error());
    send_bytes(response, std::move(*items), kJsonType);
  });
  server.Post("/api/v1/stop", [&playground](const Request&, Response& response) {
    playground.stop();
    response.status = 204;
  });
}

// Returns the port.
Result<int> bind_to_loopback(httplib::Server& server, int port) {
  // In place of httplib's SO_REUSEPORT, which would let two servers share the port.
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  const int bound = port == 0 ? server.bind_to_any_port(kLoopback)
                              : (server.bind_to_port(kLoopback, port) ? port : -1);
  if (bound > 0) return bound;
  if (errno == EADDRINUSE) {
    return failure(
        tr("port {} is taken, perhaps by another `warplab serve`. Stop that, or choose "
           "another port with --port (0 takes any that is free)",
           "端口 {} 已被占用，可能是另一个 `warplab serve`。请先停止它，"
           "或用 --port 换一个端口（0 表示任意空闲端口）",
           port));
  }
  return failure(tr("cannot listen on port {}: {}. Choose another with --port",
                    "无法监听端口 {}：{}。请用 --port 换一个端口", port, std::strerror(errno)));
}

}  // namespace

Result<> serve(const ServerSettings& settings,
               const std::function<void(const std::string& address)>& announce) {
  const Result<Course> course =
      Course::open(settings.course.empty() ? Course::usual_folder() : Path(settings.course));
  if (!course) return std::unexpected(course.error());
  httplib::Server server;
  const Result<int> port = bind_to_loopback(server, static_cast<int>(settings.port));
  if (!port) return std::unexpected(port.error());
  const Result<Guard> guard = Guard::create(*port);
  if (!guard) return std::unexpected(guard.error());

  catch_interruptions();
  // Jobs run in another folder.
  const std::string compiler = settings.compiler.contains('/')
                                   ? absolute_path(settings.compiler).string()
                                   : settings.compiler;
  Playground playground(
      {course->sources(), compiler, std::chrono::seconds(settings.timeout_seconds)});
  add_guards(server, *guard);
  add_course_routes(server, *course);
  add_playground_routes(server, playground);
  // A browser opens spare connections, and stopping waits for them.
  server.set_keep_alive_timeout(1);

  announce(fmt::format("http://{}:{}{}{}#token={}", kLoopback, *port, course->base(), tr("", "zh/"),
                       guard->token()));
  auto listening = std::async(std::launch::async, [&server] { return server.listen_after_bind(); });
  bool stopping = false;
  while (listening.wait_for(kInterruptionInterval) == std::future_status::timeout) {
    if (stopping || interruption() == 0 || !server.is_running()) continue;
    stopping = true;
    server.stop();
  }
  if (interruption() != 0) return {};
  return failure(tr("the server can no longer accept connections", "服务器已无法再接受连接"));
}

}  // namespace warplab::teach
