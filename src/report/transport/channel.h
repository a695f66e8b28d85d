#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "report/record.h"
#include "report/settings.h"
#include "report/tally.h"
#include "support/error.h"

// Records travel from the library to the command over a local socket in the abstract namespace.
// It leaves no file behind, and a child process finds it by name even if its parent closed every
// descriptor. WebAssembly builds leave this out.
namespace warplab::report {

// The one at Settings::tally, or else one that nobody reads.
std::shared_ptr<Tally> open_tally(const std::string& place);

// The library's end. Any thread may send, and so may a forked child.
class ChannelWriter {
 public:
  explicit ChannelWriter(const Settings& settings);
  ChannelWriter(const ChannelWriter&) = delete;
  ChannelWriter& operator=(const ChannelWriter&) = delete;
  ~ChannelWriter();

  // Returns once the command has shown the record, so that it stands in order with the program's
  // own output. With no command listening, messages go to standard error.
  void send(const Record& record);

 private:
  using Clock = std::chrono::steady_clock;

  bool worth_sending(const Record& record);
  bool deliver(const Record& record);
  bool owns_socket() const;
  bool connect();

  Settings settings_;
  std::mutex mutex_;
  int socket_ = -1;
  ino_t inode_ = 0;
  pid_t connected_process_ = 0;
  std::optional<Clock::time_point> next_progress_;
  bool progress_sent_ = false;
};

// The command's end.
class ChannelReader {
 public:
  using Handler = std::function<void(const Record&)>;

  static Result<std::unique_ptr<ChannelReader>> open();
  ChannelReader(const ChannelReader&) = delete;
  ChannelReader& operator=(const ChannelReader&) = delete;
  ~ChannelReader();

  // The value for Settings::channel.
  const std::string& address() const { return address_; }
  // The value for Settings::tally.
  std::string tally_place() const;
  // To poll for input; the set changes with each receive().
  std::vector<int> descriptors() const;
  // Hands over what has arrived, without waiting. Returns whether anything had.
  bool receive(const Handler& handler);
  // During a call of the handler, the process that the record came from.
  pid_t sender() const { return sender_; }

 private:
  struct Connection {
    int socket = -1;
    pid_t process = 0;
    std::string partial_line;
  };

  ChannelReader(int listener, std::string address);
  void accept_writers();
  bool read_from(Connection& connection, const Handler& handler);

  int listener_;
  int tally_file_;
  std::string address_;
  std::vector<Connection> connections_;
  pid_t sender_ = 0;
};

}  // namespace warplab::report
