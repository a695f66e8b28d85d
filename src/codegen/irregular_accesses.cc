// The members of Accesses for addresses that follow no known pattern.
#include "codegen/accesses.h"

namespace warplab::codegen {

// Members of a structure, or neighbours in an image, lie a constant away from lanes already
// checked.
PlacedLanes Accesses::locate(const Access& access, const Window& window) {
  constexpr i64 kNear = jit::kLargestWindow;
  if (const auto known = located_.find({access.pointer, notes.back().window});
      known != located_.end()) {
    const auto& [displacement, offsets, distances] = known->second;
    const auto apart = static_cast<i64>(access.step.sources[0].bits - displacement);
    if (-kNear < apart && apart < kNear && access.step.sources[0].width == Width::Wide) {
      llvm::Value* moved =
          loop_.body.CreateAdd(offsets, llvm::ConstantInt::getSigned(offsets->getType(), apart));
      return place_lanes(loop_, moved, once_.getInt64(0), window.size, access.bytes());
    }
  }
  return place_lanes(loop_, loop_.lanes_of(access.address), window.address, window.size,
                     access.bytes());
}

// Most addresses that could not be followed still turn out to be neighbours, or all the same.
Vectors Accesses::move_irregular(const Access& access, Transfers& transfers,
                                 const Vectors& stored) {
  Builder& at = loop_.body;
  const Window window = begin(access);
  has_irregular_store_ |= access.is_store();
  loop_.guard(once_.CreateIsNull(once_.CreateAnd(window.address, access.bytes() - 1)));
  const auto [offsets, is_valid] = locate(access, window);
  loop_.check_lanes(is_valid);
  llvm::Value* first = at.CreateExtractElement(offsets, u64{0});
  llvm::Value* distances =
      located_
          .try_emplace({access.pointer, notes.back().window},
                       Located{access.step.sources[0].bits, offsets,
                               at.CreateSub(offsets, at.CreateVectorSplat(unit_.lanes, first))})
          .first->second.distances;
  llvm::Value* valid_lanes = unit_.bits_of(at, is_valid);

  llvm::BasicBlock* done = unit_.new_block();
  std::vector<llvm::PHINode*> joined;
  const auto join = [&](const Vectors& parts) {
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (part == joined.size())
        joined.push_back(llvm::PHINode::Create(parts[part]->getType(), 3, "", done));
      joined[part]->addIncoming(parts[part], at.GetInsertBlock());
    }
    at.CreateBr(done);
  };
  for (const i64 stride : {i64{access.bytes()}, i64{0}}) {
    if (stride == 0 && access.is_store()) continue;
    const std::vector<i64> lanes = strided(unit_.lanes, stride);
    llvm::BasicBlock* fits = unit_.new_block();
    llvm::BasicBlock* differs = unit_.new_block();
    llvm::Value* matches = at.CreateICmpEQ(distances, unit_.vector_of(at.getInt32Ty(), lanes));
    at.CreateCondBr(at.CreateICmpEQ(at.CreateAnd(unit_.bits_of(at, matches), valid_lanes),
                                    at.getIntN(unit_.lanes, low_bits(unit_.lanes))),
                    fits, differs);
    at.SetInsertPoint(fits);
    join(transfers.move(at.CreatePtrAdd(window.bytes, at.CreateZExt(first, at.getInt64Ty())), lanes,
                        stored));
    at.SetInsertPoint(differs);
  }
  join(transfers.move_each(window.bytes, offsets, stored));
  at.SetInsertPoint(done);
  return {joined.begin(), joined.end()};
}

}  // namespace warplab::codegen
