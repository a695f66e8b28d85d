#include "codegen/transfers.h"

#include <llvm/Analysis/VectorUtils.h>

#include <set>

namespace warplab::codegen {
namespace {

// Equally long runs of elements.
struct Runs {
  unsigned length = 1;
  std::vector<i64> starts;
};

// The fewest and then the shortest that cover the elements, and reach beyond none at either end.
Runs cover(const std::set<i64>& elements, unsigned longest) {
  Runs best{1, {elements.begin(), elements.end()}};
  const i64 end = *elements.rbegin() + 1;
  for (unsigned length = 2; length <= longest && length <= end - *elements.begin(); length *= 2) {
    Runs runs{length};
    for (const i64 element : elements) {
      if (runs.starts.empty() || element >= runs.starts.back() + length)
        runs.starts.push_back(std::min(element, end - length));
    }
    if (runs.starts.size() < best.starts.size()) best = std::move(runs);
  }
  return best;
}

}  // namespace

Transfers::Transfers(StripLoop& loop, unsigned element_bytes, unsigned parts, bool is_private)
    : loop_(loop),
      unit_(loop.unit),
      at_(loop.body),
      element_bytes_(element_bytes),
      parts_(parts),
      is_private_(is_private),
      element_(unit_.integer(8 * element_bytes)) {}

Vectors Transfers::move(llvm::Value* start, llvm::ArrayRef<i64> offsets, const Vectors& values,
                        llvm::Value* streams) {
  if (values.empty()) return load(start, offsets);
  store(start, offsets, values, streams);
  return {};
}

Vectors Transfers::move_each(llvm::Value* start, llvm::Value* offsets, const Vectors& values) {
  if (values.empty()) return gather(start, offsets);
  store_each(start, offsets, values, loop_.active_bits);
  return {};
}

Vectors Transfers::load_and_pick(llvm::ArrayRef<llvm::Value*> places, unsigned length,
                                 llvm::function_ref<int(unsigned, unsigned)> position) {
  llvm::Value* all = llvm::PoisonValue::get(llvm::FixedVectorType::get(element_, places.size()));
  Vectors runs;
  for (unsigned index = 0; index < places.size(); ++index) {
    if (length == 1) {
      all = at_.CreateInsertElement(all, Unit::load(at_, element_, places[index]), index);
    } else {
      runs.push_back(Unit::load(at_, llvm::FixedVectorType::get(element_, length), places[index]));
    }
  }
  if (length != 1) all = runs.size() == 1 ? runs[0] : llvm::concatenateVectors(at_, runs);
  Vectors parts;
  for (unsigned part = 0; part < parts_; ++part) {
    std::vector<int> picks;
    for (unsigned lane = 0; lane < unit_.lanes; ++lane) picks.push_back(position(lane, part));
    parts.push_back(at_.CreateShuffleVector(all, picks));
  }
  return parts;
}

Vectors Transfers::load(llvm::Value* start, llvm::ArrayRef<i64> offsets) {
  std::set<i64> elements;
  for (const i64 offset : offsets) {
    for (unsigned part = 0; part < parts_; ++part) elements.insert(offset / element_bytes_ + part);
  }
  const Runs runs = cover(elements, unit_.lanes);
  Vectors places;
  for (const i64 first : runs.starts)
    places.push_back(Unit::offset(at_, start, first * element_bytes_));
  return load_and_pick(places, runs.length, [&](unsigned lane, unsigned part) {
    const i64 element = offsets[lane] / element_bytes_ + part;
    const auto run = std::ranges::upper_bound(runs.starts, element) - 1;
    return static_cast<int>((run - runs.starts.begin()) * runs.length + element - *run);
  });
}

Vectors Transfers::gather(llvm::Value* start, llvm::Value* offsets) {
  if (unit_.description.gathers_quickly && parts_ == 1 && element_bytes_ >= 4) {
    llvm::Type* type = unit_.strip_of(element_);
    return {at_.CreateMaskedGather(type, at_.CreatePtrAdd(start, offsets),
                                   llvm::Align(element_bytes_), loop_.active,
                                   llvm::Constant::getNullValue(type))};
  }
  // The first bytes are there, since some lane's are.
  llvm::Value* safe =
      at_.CreateSelect(loop_.active, offsets, llvm::Constant::getNullValue(offsets->getType()));
  // Taking them from memory in pairs is quicker than taking each from the vector.
  llvm::Value* kept = unit_.temporary(offsets->getType());
  at_.CreateStore(safe, kept, true);
  Vectors places;
  for (i64 pair = 0; pair < unit_.lanes / 2; ++pair) {
    llvm::Value* both = at_.CreateLoad(at_.getInt64Ty(), Unit::offset(at_, kept, 8 * pair), true);
    places.push_back(at_.CreatePtrAdd(start, at_.CreateAnd(both, low_bits(32))));
    places.push_back(at_.CreatePtrAdd(start, at_.CreateLShr(both, 32)));
  }
  return load_and_pick(places, parts_, [&](unsigned lane, unsigned part) {
    return static_cast<int>(lane * parts_ + part);
  });
}

void Transfers::store(llvm::Value* start, llvm::ArrayRef<i64> offsets, const Vectors& values,
                      llvm::Value* streams) {
  const unsigned lanes = std::min(unit_.lanes, unit_.description.threads);
  // Where each element is among the values, side by side.
  std::map<i64, int> sources;
  std::set<i64> elements;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    for (unsigned part = 0; part < parts_; ++part) {
      elements.insert(offsets[lane] / element_bytes_ + part);
      sources[offsets[lane] / element_bytes_ + part] = static_cast<int>(part * unit_.lanes + lane);
    }
  }
  llvm::Value* offset_vector = unit_.vector_of(at_.getInt32Ty(), offsets);
  if (elements.size() == parts_) {
    llvm::Value* last =
        at_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, loop_.active_bits, at_.getTrue());
    return store_each(start, offset_vector, values,
                      at_.CreateLShr(at_.getInt(llvm::APInt::getSignMask(unit_.lanes)), last));
  }
  if (elements.size() != std::size_t{lanes} * parts_)
    return store_each(start, offset_vector, values, loop_.active_bits);

  Runs runs = cover(elements, unit_.lanes);
  while (runs.starts.size() * runs.length != elements.size() ||
         !std::ranges::all_of(runs.starts, [&](i64 first) {
           return std::distance(elements.lower_bound(first),
                                elements.lower_bound(first + runs.length)) == runs.length;
         })) {
    runs = cover(elements, runs.length / 2);
  }
  llvm::Value* all = values.size() == 1 ? values[0] : llvm::concatenateVectors(at_, values);
  const auto for_each_run = [&](auto write) {
    for (const i64 first : runs.starts) {
      std::vector<int> picks;
      std::vector<int> owners;
      for (i64 element = first; element < first + runs.length; ++element) {
        picks.push_back(sources[element]);
        owners.push_back(sources[element] % static_cast<int>(unit_.lanes));
      }
      write(at_.CreateShuffleVector(all, picks), at_.CreateShuffleVector(loop_.active, owners),
            Unit::offset(at_, start, first * element_bytes_));
    }
  };
  const bool is_wide = runs.length * element_bytes_ >= 16;
  if (is_private_ && is_wide) {
    return for_each_run([&](llvm::Value* run, llvm::Value* active, llvm::Value* place) {
      Unit::store(at_, at_.CreateSelect(active, run, Unit::load(at_, run->getType(), place)),
                  place);
    });
  }

  llvm::BasicBlock* partly = unit_.new_block();
  llvm::BasicBlock* done = unit_.new_block();
  unit_.require(at_, at_.CreateICmpEQ(loop_.active_bits, at_.getIntN(unit_.lanes, low_bits(lanes))),
                partly);
  if (streams != nullptr) {
    llvm::BasicBlock* streamed = unit_.new_block();
    llvm::BasicBlock* cached = unit_.new_block();
    at_.CreateCondBr(streams, streamed, cached);
    at_.SetInsertPoint(streamed);
    const llvm::Align alignment(std::min<u64>(u64{runs.length} * element_bytes_, kLineBytes));
    auto* yes = llvm::MDNode::get(unit_.context, llvm::ConstantAsMetadata::get(at_.getInt32(1)));
    for_each_run([&](llvm::Value* run, llvm::Value* /*active*/, llvm::Value* place) {
      at_.CreateAlignedStore(run, place, alignment)
          ->setMetadata(llvm::LLVMContext::MD_nontemporal, yes);
    });
    at_.CreateBr(done);
    at_.SetInsertPoint(cached);
  }
  for_each_run([&](llvm::Value* run, llvm::Value* /*active*/, llvm::Value* place) {
    Unit::store(at_, run, place);
  });
  at_.CreateBr(done);
  at_.SetInsertPoint(partly);
  const exec::SimdLevel least_to_mask =
      element_bytes_ >= 4 ? exec::SimdLevel::Avx2 : exec::SimdLevel::Avx512;
  if (is_wide && unit_.description.simd >= least_to_mask) {
    for_each_run([&](llvm::Value* run, llvm::Value* active, llvm::Value* place) {
      at_.CreateMaskedStore(run, place, llvm::Align(1), active);
    });
  } else {
    store_each(start, offset_vector, values, loop_.active_bits);
  }
  at_.CreateBr(done);
  at_.SetInsertPoint(done);
}

void Transfers::store_each(llvm::Value* start, llvm::Value* offsets, const Vectors& values,
                           llvm::Value* lanes) {
  const auto keep = [&](llvm::Value* vector) {
    llvm::Value* kept = unit_.temporary(vector->getType());
    at_.CreateStore(vector, kept);
    return kept;
  };
  llvm::Value* kept_offsets = keep(offsets);
  Vectors kept_values;
  for (llvm::Value* part : values) kept_values.push_back(keep(part));
  llvm::Value* kept_lanes = keep(at_.CreateZExt(lanes, at_.getInt64Ty()));
  llvm::BasicBlock* each = unit_.new_block();
  llvm::BasicBlock* done = unit_.new_block();
  at_.CreateBr(each);

  at_.SetInsertPoint(each);
  llvm::Value* left = at_.CreateLoad(at_.getInt64Ty(), kept_lanes);
  llvm::Value* lane = at_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, at_.getTrue());
  llvm::Value* offset =
      Unit::load(at_, at_.getInt32Ty(), at_.CreateGEP(at_.getInt32Ty(), kept_offsets, lane));
  llvm::Value* place = at_.CreatePtrAdd(start, at_.CreateSExt(offset, at_.getInt64Ty()));
  for (unsigned part = 0; part < parts_; ++part) {
    Unit::store(at_, Unit::load(at_, element_, at_.CreateGEP(element_, kept_values[part], lane)),
                Unit::offset(at_, place, i64{part} * element_bytes_));
  }
  llvm::Value* rest = at_.CreateAnd(left, at_.CreateSub(left, at_.getInt64(1)));
  at_.CreateStore(rest, kept_lanes);
  at_.CreateCondBr(at_.CreateIsNotNull(rest), each, done);
  at_.SetInsertPoint(done);
}

}  // namespace warplab::codegen
