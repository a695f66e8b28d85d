#include "jit/versions.h"

#include <algorithm>

#include "jit/bytes.h"

namespace warplab::jit {
namespace {

using namespace std::chrono_literals;
using Stage = Version::Stage;

constexpr std::size_t kMostVersions = 32;
// LLVM would take many seconds over more.
constexpr std::size_t kMostInstructions = 20'000;

// Each is several times what the step after it takes from the program.
std::chrono::nanoseconds heat_to_look_up(u32 instructions) { return 300us + instructions * 5us; }
std::chrono::nanoseconds heat_to_compile(u32 instructions) { return 4ms + instructions * 30us; }

void publish(Version& version, std::shared_ptr<const Code> code, Stage otherwise) {
  version.code = std::move(code);
  version.stage = version.code ? Stage::Ready : otherwise;
}

}  // namespace

void Versions::note_launch(const exec::LaunchConfig& config) {
  if (!factors_) {
    factors_.emplace();
    for (const lower::Instruction* factor : find_factors(kernel_.program().functions[0]))
      factors_->push_back({factor, value_of_factor(*factor, config)});
  }
  if (std::exchange(latest_launch_, config.grid_id) != config.grid_id) ++launches_;
  for (Factor& factor : *factors_) {
    const std::optional<u64> value = value_of_factor(*factor.instruction, config);
    if (std::exchange(factor.latest, value) != value) ++factor.changes;
  }
}

std::shared_ptr<Version> Versions::choose(const exec::LaunchConfig& config) {
  const std::lock_guard held(lock_);
  note_launch(config);
  Assumptions exact{config.block, {}, speculates_};
  Assumptions steady = exact;
  for (const Factor& factor : *factors_) {
    if (!factor.latest) continue;
    exact.factors[factor.instruction] = *factor.latest;
    // Code for one that changes with most launches would never be used again.
    if (factor.changes < 3 || factor.changes * 2 < launches_)
      steady.factors[factor.instruction] = *factor.latest;
  }
  auto found = std::ranges::find_if(versions_, [&](const auto& version) {
    return version->assumptions == exact && version->stage >= Stage::Compiling;
  });
  if (found == versions_.end()) found = std::ranges::find(versions_, steady, &Version::assumptions);
  if (found != versions_.end()) {
    std::rotate(found, found + 1, versions_.end());
  } else {
    if (versions_.size() == kMostVersions) versions_.erase(versions_.begin());
    versions_.push_back(std::make_shared<Version>(std::move(steady)));
  }
  return versions_.back();
}

std::string Versions::description_of(const Version& version) {
  if (!outline_) outline_.emplace(kernel_);
  return to_bytes(describe(kernel_, *outline_, version.assumptions));
}

void Versions::add_heat(const std::shared_ptr<Version>& version, std::chrono::nanoseconds heat) {
  const std::lock_guard held(lock_);
  if (version->stage >= Stage::Compiling) return;
  version->heat += heat;
  const u32 instructions = kernel_.program().instruction_count;
  if (instructions > kMostInstructions) return publish(*version, nullptr, Stage::Useless);
  if (version->stage == Stage::Cold && options_.caches &&
      (options_.waits || version->heat >= heat_to_look_up(instructions))) {
    publish(*version, find_compiled(description_of(*version)), Stage::NotInCache);
  }
  if (version->stage == Stage::Ready) return;
  if (options_.waits) {
    publish(*version, compile(description_of(*version), options_.caches), Stage::Useless);
    if (!version->code) options_.on_failure();
  } else if (version->heat >= heat_to_compile(instructions)) {
    version->stage = Stage::Compiling;
    compile_later(description_of(*version), [version](std::shared_ptr<const Code> code) {
      publish(*version, std::move(code), Stage::Useless);
    });
  }
}

void Versions::give_up(Version& version) {
  const std::lock_guard held(lock_);
  version.stage = Stage::Useless;
  speculates_ = false;
}

}  // namespace warplab::jit
