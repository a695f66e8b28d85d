#pragma once

#include "codegen/unit.h"

namespace warplab::codegen {

// The code of one segment: a prelude that runs once, and then a loop over the strips that have
// running threads. Both grow as instructions are added. Nothing is stored before a check that
// fails.
class StripLoop {
 public:
  // `threads` is where the mask of those that it is for lies.
  StripLoop(Unit& owner, llvm::BasicBlock* start, llvm::Value* threads);

  // In the prelude: the whole segment is left to the interpreter unless it holds.
  void guard(llvm::Value* condition) { guards_ = prelude.CreateAnd(guards_, condition); }
  // Call it before the prelude does what only the guards so far make safe.
  void test_guards();
  // A guard that is tested at once, for what Frame::report has answered.
  void await_consent(llvm::Value* is_given);
  // In the loop: this strip and those after it are left to the interpreter unless these hold in all
  // its running lanes.
  void check_lanes(llvm::Value* truths);
  // The same if one holds in a running lane, but only tested by `test_suspicions`.
  void suspect(llvm::Value* truths) {
    suspicions_ = suspicions_ ? body.CreateOr(suspicions_, truths) : truths;
  }
  // Returns whether there were any.
  bool test_suspicions();
  bool has_suspicions() const { return suspicions_ != nullptr; }
  bool has_checks() const { return stuck_ != nullptr; }
  void keep_loop() { is_needed_ = true; }

  llvm::Value* lanes_of(const Value& value);
  llvm::Value* mask_of(const Value& truth);
  // Where the first lane of a strip is, from a table's first thread.
  llvm::Value* start_of_strip(Builder& at, const Table& table, llvm::Value* index);
  // The current strip's part of a register's lanes.
  llvm::Value* row(Builder& at, u32 slot, Width width) const;
  llvm::Value* first_strip();
  llvm::Value* last_strip();
  llvm::Value* first_thread();

  // Closes the loop. The prelude's builder is then after it.
  void close();
  // Null if nothing can fail. Frame::rest is set on the way there.
  llvm::BasicBlock* missed() const { return missed_; }

  Unit& unit;
  Builder prelude;
  Builder body;
  llvm::Value* const running;
  llvm::Value* strip = nullptr;
  // The running lanes of the current strip, as an integer and as a vector.
  llvm::Value* active_bits = nullptr;
  llvm::Value* active = nullptr;
  // No check may follow one.
  bool has_stores = false;

 private:
  llvm::BasicBlock* fail_with(llvm::function_ref<llvm::Value*(Builder&)> rest);
  llvm::Value* bits_of_strip(Builder& at, llvm::Value* mask, llvm::Value* index) const;

  llvm::Value* const threads_;
  llvm::Value* const strips_;
  // A phi that still lacks its values would mislead the builder's simplifications.
  llvm::Value* const strips_kept_;
  llvm::LoadInst* const strips_left_;
  llvm::Value* guards_;
  llvm::Value* suspicions_ = nullptr;
  llvm::BasicBlock* unguarded_ = nullptr;
  llvm::BasicBlock* stuck_ = nullptr;
  llvm::BasicBlock* missed_ = nullptr;
  bool is_needed_ = false;
};

}  // namespace warplab::codegen
