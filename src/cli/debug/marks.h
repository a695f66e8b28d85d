#pragma once

#include "cli/debug/client.h"

namespace warplab::cli {

// The terminal's numbered breakpoints and watchpoints. Its members throw an Error, and those that
// return text say what they have done.
class Marks {
 public:
  // Call it for each new process.
  void attach(Client& client);

  // Each takes what follows the command's word. A line by itself is one of `file`.
  std::string add_breakpoint(const std::string& text, const std::string& file, u64 current_line,
                             bool once);
  std::string add_watch(const std::string& text, const Json& frame);
  void remove(const std::string& numbers);

  Strings listed() const;
  // Returns "Breakpoint 2, " for a `stopped` event that it has caused, and drops it if it is for
  // once.
  std::string note_stop(const Json& stop);

 private:
  struct Mark {
    u64 number = 0;
    // The request that sets it, and what that takes.
    std::string request;
    std::string file;
    Json asked;
    std::string text;
    bool once = false;
    u64 id = 0;

    bool watches() const { return request == "setDataBreakpoints"; }
    // Keeps the condition, and returns what stands before `if`.
    std::string take_subject(const std::string& words);
  };

  // Sets all that share a request with it, and returns the answer for the last of them.
  Json send_like(const Mark& model);
  Json add(Mark mark);

  Client* client_ = nullptr;
  std::vector<Mark> marks_;
  u64 last_number_ = 0;
};

// It throws an Error if there is none.
u32 number_in(const std::string& text);

}  // namespace warplab::cli
