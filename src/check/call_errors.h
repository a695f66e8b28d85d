#pragma once

#include <utility>

#include "check/findings/finding_log.h"
#include "check/shadow/region.h"

namespace warplab::check {

// A runtime call or a launch that has failed.
struct FailedCall {
  enum class Problem : u8 {
    BadCopy,
    BadFree,
    NotLaunched,
    NotCopied,
    NoMemory,
    InLibrary,
    WrongDevice,
    Other
  };

  Problem problem = Problem::Other;
  // For the user, and for finding the call in the source.
  std::string name;
  // "cudaErrorInvalidValue".
  std::string status;
  // What the runtime says was wrong; it may be empty.
  std::string reason;
  // The pointer at fault, or 0.
  u64 address = 0;
  // The reason is to follow the name of that pointer.
  bool about_pointer = false;
  HostSite site = 0;

  bool loses_work() const {
    return problem == Problem::BadCopy || problem == Problem::NotCopied ||
           problem == Problem::NotLaunched || problem == Problem::InLibrary ||
           problem == Problem::WrongDevice;
  }
};

// Turns failed calls into findings: at once for a bad copy or free, and otherwise only when the
// program can no longer look at the error.
class CallErrors {
 public:
  CallErrors(Host& host, FindingLog& log) : host_(host), log_(log) {}

  // Returns false if the failure is the program's own business, since it takes the status.
  bool failed(const FailedCall& call, const Allocations& allocations);
  // Whether the source shows that the program throws this call's status away.
  bool drops_status(std::string_view call, bool launches, HostSite site) const;
  // The program has seen an error. Returns those that were waiting for that.
  std::vector<Finding> looked() { return std::exchange(unchecked_, {}); }

  bool has_unchecked() const { return !unchecked_.empty(); }
  void report_unchecked();
  // Whether an allocation has failed unnoticed, which is then reported in its place.
  bool explains_null_pointer();

 private:
  bool is_chevron_launch(const FailedCall& call, const SourceLine& where) const;
  Finding invalid_copy(const FailedCall& call, const ArrayPtr& array) const;
  Finding invalid_free(const FailedCall& call, const ArrayPtr& array) const;
  void await_look(Finding finding);

  Host& host_;
  FindingLog& log_;
  std::vector<Finding> unchecked_;
  bool allocation_failed_ = false;
};

}  // namespace warplab::check
