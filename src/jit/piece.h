#pragma once

#include <deque>
#include <memory>

#include "jit/plan.h"

namespace warplab::jit {

// What compiled code knows about the memory of one group of accesses.
struct Reach {
  // The whole block's accesses are valid for this many bases from `first_base` on. For a gather,
  // these are the window's address and the distance to its last element.
  u64 first_base = 0;
  u64 bases = 0;
  // Added to an address, it gives the host's.
  u64 to_host = 0;
  const AccessGroup* group = nullptr;
  // For an indexed gather whose array is at `first_base`: the valid indices, and the host's address
  // for the lowest. That is 0 while they are not known.
  u32 lowest_index = 0;
  u32 index_span = 0;
  u64 lowest_element = 0;

  // For a base that is not among those. Returns whether the running warps' accesses are valid.
  static bool extend(Reach* reach, exec::Context* context, u64 base);
  // Returns whether any index is valid.
  static bool find_indices(Reach* reach, exec::Context* context, u64 base);
  void reset(const exec::Context& context);
};

// An instruction that compiled code leaves to its handler. Its sources are constants that the code
// fills in, and its result goes to the sink, so it changes no register.
struct CallOut {
  CallOut(const Step& step, u32 sink_slot);

  // Returns whether the result has the expected pattern.
  static bool run(CallOut* call, exec::Context* context);

  Op op;
  std::vector<exec::Operand> operands;
  const Pattern* expected;
  u64 base = 0;
};

// A load or store that the observer is told of once the piece has run.
struct LateAccess {
  const Op* op = nullptr;
  exec::AccessKind kind = exec::AccessKind::Read;
  u32 bytes = 0;
  const Pattern* pattern = nullptr;
  // Where in the frame the code leaves the base of its address register.
  std::size_t base_index = 0;
};

struct Arguments {
  Value* values = nullptr;
  std::byte* registers = nullptr;
  const exec::LaneMask* lanes = nullptr;
  // In runs of 8 lanes.
  u64 first_run = 0;
  u64 end_run = 0;
  exec::Context* context = nullptr;
};

// A plan as machine code. It belongs to one worker, as the patterns that it expects do.
class Piece {
 public:
  // Null if the system gives no executable memory.
  static std::unique_ptr<Piece> compile(Plan plan, const exec::Context& context, u32 sink_slot);
  ~Piece();

  // False if a guess failed. The instructions then have yet to run.
  bool run(const Arguments& arguments);

  const Plan plan;
  // The code refers to these.
  std::vector<Reach> reaches;
  std::deque<CallOut> call_outs;
  std::vector<u64> frame;
  std::vector<LateAccess> late_accesses;

 private:
  using Code = bool (*)(const Arguments*, u64* frame);

  // Lanes that the code both reads and overwrites, kept in case it gives up halfway.
  struct Backup {
    std::ptrdiff_t offset = 0;
    std::vector<std::byte> bytes;
  };

  explicit Piece(Plan planned) : plan(std::move(planned)) {}

  void report_accesses(const exec::Context& context) const;

  Code code_ = nullptr;
  std::vector<Backup> backups_;
  bool stores_globally_ = false;
  // What `reaches` hold for.
  u64 window_epoch_ = 0;
  const std::byte* shared_memory_ = nullptr;
};

// Where the running function's first slot lies, and where a register's lanes lie from there.
inline std::byte* registers_of(const exec::Context& context) {
  return reinterpret_cast<std::byte*>(context.masks({}));
}
std::ptrdiff_t offset_of(const exec::Context& context, const exec::Operand& operand);

}  // namespace warplab::jit
