#ifndef __wasm__

#include "report/transport/channel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <random>

#include "report/transport/line_socket.h"

namespace warplab::report {
namespace {

using namespace std::chrono_literals;

constexpr auto kQuietStart = 1s;
constexpr auto kProgressInterval = 100ms;

class SocketAddress {
 public:
  // The leading NUL of `sun_path` selects the abstract namespace.
  explicit SocketAddress(const std::string& name)
      : length_(name.copy(&address_.sun_path[1], sizeof address_.sun_path - 1)) {}

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }
  socklen_t size() const { return offsetof(sockaddr_un, sun_path) + 1 + length_; }

 private:
  sockaddr_un address_{.sun_family = AF_UNIX};
  std::size_t length_;
};

// Whatever changes the terminal is acknowledged, so that the program cannot print past it.
bool is_acknowledged(const Record& record) {
  if (const auto* progress = std::get_if<Progress>(&record)) return progress->finished();
  return !std::holds_alternative<Launch>(record);
}

ino_t inode_of(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

// Nothing for another user's.
std::optional<pid_t> process_at(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  const bool known = getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
  return known && peer.uid == geteuid() ? std::optional(peer.pid) : std::nullopt;
}

}  // namespace

std::shared_ptr<Tally> open_tally(const std::string& place) {
  const int file = place.empty() ? -1 : open(place.c_str(), O_RDWR | O_CLOEXEC);
  // A process that outlives the command may find some other file there.
  const bool is_ours = file >= 0 && fcntl(file, F_GET_SEALS) == F_SEAL_SHRINK &&
                       lseek(file, 0, SEEK_END) == sizeof(Tally);
  void* bytes = is_ours ? mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                        : MAP_FAILED;
  if (file >= 0) close(file);
  if (bytes == MAP_FAILED) return std::make_shared<Tally>();
  return {static_cast<Tally*>(bytes), [](Tally* tally) { munmap(tally, sizeof(Tally)); }};
}

ChannelWriter::ChannelWriter(const Settings& settings) : settings_(settings) {}

ChannelWriter::~ChannelWriter() {
  if (owns_socket()) close(socket_);
}

void ChannelWriter::send(const Record& record) {
  const std::scoped_lock lock(mutex_);
  if (!worth_sending(record) || deliver(record)) return;
  if (const auto message = message_in(record)) std::fputs(to_text(*message).c_str(), stderr);
}

bool ChannelWriter::worth_sending(const Record& record) {
  if (std::holds_alternative<Launch>(record)) return settings_.wants_launches;
  const auto* progress = std::get_if<Progress>(&record);
  if (progress == nullptr) return true;
  if (!settings_.wants_progress) return false;

  if (progress->finished()) {
    next_progress_.reset();
    return std::exchange(progress_sent_, false);
  }
  const Clock::time_point now = Clock::now();
  if (!next_progress_) next_progress_ = now + kQuietStart;
  if (now < *next_progress_) return false;
  next_progress_ = now + kProgressInterval;
  progress_sent_ = true;
  return true;
}

bool ChannelWriter::deliver(const Record& record) {
  if (settings_.channel.empty()) return false;
  // A forked child must not share its parent's connection: their lines would interleave.
  if ((connected_process_ != getpid() || !owns_socket()) && !connect()) return false;
  if (!send_all(socket_, encode(record) + '\n')) return false;
  char acknowledgement = 0;
  return !is_acknowledged(record) || TEMP_FAILURE_RETRY(recv(socket_, &acknowledgement, 1, 0)) == 1;
}

// The program may have closed it, and given its number to something else.
bool ChannelWriter::owns_socket() const { return socket_ >= 0 && inode_of(socket_) == inode_; }

bool ChannelWriter::connect() {
  if (owns_socket()) close(socket_);
  connected_process_ = 0;
  socket_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  inode_ = inode_of(socket_);
  const SocketAddress address(settings_.channel);
  if (TEMP_FAILURE_RETRY(::connect(socket_, address.get(), address.size())) != 0) return false;
  connected_process_ = getpid();
  return true;
}

Result<std::unique_ptr<ChannelReader>> ChannelReader::open() {
  const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const std::string name = fmt::format("warplab-{}-{:08x}", getpid(), std::random_device()());
  std::unique_ptr<ChannelReader> reader(new ChannelReader(listener, name));
  const SocketAddress address(name);
  if (listener < 0 || bind(listener, address.get(), address.size()) != 0 ||
      listen(listener, SOMAXCONN) != 0 || ftruncate(reader->tally_file_, sizeof(Tally)) != 0 ||
      fcntl(reader->tally_file_, F_ADD_SEALS, F_SEAL_SHRINK) != 0) {
    return failure(tr("cannot open a local socket for the program's reports: {}",
                      "无法打开用于接收程序报告的本地套接字：{}", std::strerror(errno)));
  }
  return reader;
}

ChannelReader::ChannelReader(int listener, std::string address)
    : listener_(listener),
      tally_file_(memfd_create("tally", MFD_CLOEXEC | MFD_ALLOW_SEALING)),
      address_(std::move(address)) {}

ChannelReader::~ChannelReader() {
  for (const int descriptor : descriptors()) close(descriptor);
  close(tally_file_);
}

std::string ChannelReader::tally_place() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), tally_file_);
}

std::vector<int> ChannelReader::descriptors() const {
  std::vector<int> all{listener_};
  for (const Connection& connection : connections_) all.push_back(connection.socket);
  return all;
}

bool ChannelReader::receive(const Handler& handler) {
  accept_writers();
  bool arrived = false;
  for (Connection& connection : connections_) arrived |= read_from(connection, handler);
  std::erase_if(connections_, [](const Connection& connection) { return connection.socket < 0; });
  return arrived;
}

void ChannelReader::accept_writers() {
  for (int socket = 0;
       (socket = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0;) {
    // An abstract socket has no file permissions to keep other users out.
    if (const std::optional<pid_t> process = process_at(socket)) {
      connections_.push_back({socket, *process});
    } else {
      close(socket);
    }
  }
}

bool ChannelReader::read_from(Connection& connection, const Handler& handler) {
  std::array<char, 65536> buffer;
  const ssize_t size = TEMP_FAILURE_RETRY(recv(connection.socket, buffer.data(), buffer.size(), 0));
  if (size <= 0) {
    if (size == 0 || errno != EAGAIN) close(std::exchange(connection.socket, -1));
    return false;
  }

  sender_ = connection.process;
  std::string& text = connection.partial_line;
  text.append(buffer.data(), size);
  std::size_t start = 0;
  for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
    const std::optional<Record> record = decode(std::string_view(text).substr(start, end - start));
    if (record) handler(*record);
    if (!record || is_acknowledged(*record)) send_all(connection.socket, "\n");
  }
  text.erase(0, start);
  return true;
}

}  // namespace warplab::report

#endif
