#include "check/findings/names.h"

#include <algorithm>
#include <array>
#include <span>

#include "source/python.h"
#include "source/statements.h"

namespace warplab::check {
namespace {

using namespace source;

// How far the function around a line is taken to reach.
constexpr u32 kLongestHelper = 40;

// Such a member is all that its class holds, so the object's name says enough.
bool is_nondescript(std::string_view member) {
  constexpr std::array kWords{"buf", "buffer",  "data", "mem",    "memory",
                              "p",   "pointer", "ptr",  "storage"};
  for (const std::string_view prefix : {"this->", "m_", "d_", "h_", "_"}) {
    if (member.starts_with(prefix)) member.remove_prefix(prefix.size());
  }
  if (member.ends_with('_')) member.remove_suffix(1);
  return std::ranges::count(kWords, member) != 0;
}

class Namer {
 public:
  Namer(HostSite site, const std::set<HostSite>& all_sites, Host& host)
      : site_(site), all_sites_(all_sites), host_(host), lines_(host.lines_of(site)) {}

  AllocationName run() {
    if (lines_.empty()) return {};
    if (is_in_python(0)) return name_in_python();
    name_ = choose(variables_allocated_by(text(0)), 0);
    // An operator's tensor is made by a call that says nothing of allocating.
    if (name_.empty() && is_in_python(lines_.size() - 1)) {
      const Names names = variables_set_by(text(0));
      return {names.size() == 1 ? names.front() : "", lines_[0]};
    }
    if (name_.empty() && lines_.size() > 1) take_name_from_argument();
    if (frame_ == 0 && !name_.empty()) take_name_from_owner();
    if (!name_.empty()) take_name_from_result();
    return {name_, lines_[frame_]};
  }

 private:
  enum class Rivals : bool { SameCall, AnyCall };

  std::string text(std::size_t frame) const { return host_.code_of(lines_[frame]); }

  bool is_in_python(std::size_t frame) const {
    // A string of CUDA C++ lies in a Python file too.
    return is_python_file(lines_[frame].file) && !text(frame).contains(';');
  }

  AllocationName name_in_python() const {
    for (const SourceLine& where : lines_) {
      const std::string line = host_.text_of(where);
      if (!line.contains("return ") || &where == &lines_.back())
        return {tensor_made_by(line), where};
    }
    return {};
  }

  // Which of the `names` on the line of `frame` this allocation has; nothing if that is in doubt.
  // Its rivals are the allocations that were made from there, by this one's call or by any.
  std::string choose(const Names& names, std::size_t frame, Rivals among = Rivals::SameCall) const {
    if (names.size() <= 1) return names.empty() ? "" : names.front();
    const auto outer = std::span(lines_).subspan(frame);
    std::size_t rivals = 0;
    std::size_t earlier = 0;
    for (const HostSite site : all_sites_) {
      const std::vector<SourceLine> lines = host_.lines_of(site);
      if (lines.size() < outer.size()) continue;
      if (!std::ranges::equal(std::span(lines).last(outer.size()), outer)) continue;
      if (among == Rivals::SameCall && lines.front() != lines_.front()) continue;
      ++rivals;
      if (site < site_) ++earlier;
    }
    return rivals % names.size() == 0 ? names[earlier % names.size()] : "";
  }

  // A helper that is handed `&pointer` has no name for it, but its caller has.
  void take_name_from_argument() {
    if (text(0).contains("alloc") || text(0).contains("Alloc")) {
      name_ = choose(addresses_passed_by(text(1)), 1, Rivals::AnyCall);
    }
    if (name_.empty()) name_ = choose(variables_allocated_by(text(1)), 1);
    if (!name_.empty()) frame_ = 1;
  }

  bool is_returned() const {
    SourceLine at = lines_[frame_];
    for (const u32 end = at.line + kLongestHelper; at.line < end; ++at.line) {
      const std::string line = host_.code_of(at);
      if (returns_variable(line, name_)) return true;
      if (line.starts_with('}')) break;
    }
    return false;
  }

  void take_name_from_result() {
    for (; frame_ + 1 < lines_.size() && is_returned(); ++frame_) {
      std::string receiver = choose(variables_set_by(text(frame_ + 1)), frame_ + 1);
      if (receiver.empty()) return;
      name_ = std::move(receiver);
    }
  }

  // Whether the line of `frame` makes an object whose constructor holds the frame before it.
  bool constructs_callee(std::size_t frame) const {
    const std::string line = text(frame);
    const std::string_view type = class_constructed_by(line);
    SourceLine at = lines_[frame - 1];
    for (u32 step = 0; !type.empty() && step < kLongestHelper && at.line > 0; ++step, --at.line) {
      if (host_.code_of(at).contains(std::string(type) + '(')) return true;
    }
    return false;
  }

  void take_name_from_owner() {
    std::size_t frame = 1;
    const auto delegates = [&] {
      return text(frame).contains(") : ") && variables_set_by(text(frame)).empty();
    };
    while (frame < lines_.size() && delegates()) ++frame;
    if (frame == lines_.size()) return;
    if (!is_spelled_as_member(name_) && !constructs_callee(frame)) return;

    const std::string owner = choose(variables_set_by(text(frame)), frame);
    if (owner.empty() && !is_nondescript(name_)) return;
    name_ = is_nondescript(name_) ? owner : owner + '.' + name_.substr(name_.rfind('>') + 1);
    frame_ = frame;
  }

  HostSite site_;
  const std::set<HostSite>& all_sites_;
  Host& host_;
  const std::vector<SourceLine> lines_;
  std::string name_;
  // The one that has the name.
  std::size_t frame_ = 0;
};

}  // namespace

AllocationName name_allocation(HostSite site, const std::set<HostSite>& all_sites, Host& host) {
  return Namer(site, all_sites, host).run();
}

}  // namespace warplab::check
