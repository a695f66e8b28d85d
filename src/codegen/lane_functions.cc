#include "codegen/lane_functions.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

namespace warplab::codegen {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

constexpr unsigned kResultsArgument = 1;
constexpr unsigned kFirstSourceArgument = 2;

// Those that every CPU does without the C library.
bool is_widened(llvm::Intrinsic::ID id) {
  namespace ids = llvm::Intrinsic;
  constexpr std::array kOnFloats{ids::fma,   ids::sqrt, ids::fabs,  ids::copysign,  ids::rint,
                                 ids::floor, ids::ceil, ids::trunc, ids::is_fpclass};
  constexpr std::array kOnIntegers{ids::abs,      ids::smin,     ids::smax,
                                   ids::umin,     ids::umax,     ids::sadd_sat,
                                   ids::ssub_sat, ids::uadd_sat, ids::usub_sat};
  constexpr std::array kOnBits{ids::ctlz,       ids::cttz, ids::ctpop, ids::bswap,
                               ids::bitreverse, ids::fshl, ids::fshr};
  return llvm::is_contained(kOnFloats, id) || llvm::is_contained(kOnIntegers, id) ||
         llvm::is_contained(kOnBits, id);
}

// Which result a store gives.
std::optional<u64> result_of(const llvm::StoreInst& store) {
  llvm::APInt offset(64, 0);
  const llvm::Value* base = store.getPointerOperand()->stripAndAccumulateConstantOffsets(
      store.getDataLayout(), offset, true);
  if (base != store.getFunction()->getArg(kResultsArgument) || offset.urem(sizeof(u64)) != 0)
    return std::nullopt;
  return offset.getZExtValue() / sizeof(u64);
}

bool can_widen(const Instruction& instruction) {
  if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction))
    return result_of(*store).has_value();
  if (isa<llvm::GetElementPtrInst, llvm::AssumeInst>(instruction)) return true;
  if (instruction.isTerminator())
    return isa<llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst, llvm::UnreachableInst>(
        instruction);
  const auto is_number = [](const llvm::Value* value) {
    return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
  };
  if (const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction))
    return is_widened(call->getIntrinsicID()) && is_number(call);
  return is_number(&instruction) && llvm::all_of(instruction.operand_values(), is_number) &&
         isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::CastInst,
             llvm::SelectInst, llvm::PHINode, llvm::FreezeInst>(instruction);
}

// Evaluates only what a result needs. Branches become selections.
class Evaluation {
 public:
  Evaluation(const llvm::Function& function, u64 mode, llvm::ArrayRef<Value> sources,
             Algebra& algebra)
      : function_(function), algebra_(algebra) {
    values_[function.getArg(0)] = algebra.constant(64, mode);
    for (unsigned index = 0; index < sources.size(); ++index)
      values_[function.getArg(kFirstSourceArgument + index)] = sources[index];
  }

  Value result(u64 index, llvm::Type* type) {
    std::optional<Value> chosen;
    for (const Instruction& instruction : llvm::instructions(function_)) {
      const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
      if (store == nullptr || result_of(*store) != index) continue;
      const Value stored = as_type(store->getValueOperand(), type);
      chosen = chosen ? algebra_.select(reaches(store->getParent()), stored, *chosen) : stored;
    }
    return chosen.value_or(algebra_.constant(type->getIntegerBitWidth(), 0));
  }

 private:
  // A truth is stored as a byte, and a float as itself.
  Value as_type(const llvm::Value* stored, llvm::Type* type) {
    if (const auto* extension = dyn_cast<llvm::ZExtInst>(stored);
        extension && extension->getSrcTy() == type)
      return value(extension->getOperand(0));
    if (stored->getType() == type) return value(stored);
    return algebra_.cast(
        stored->getType()->isIntegerTy() ? Instruction::Trunc : Instruction::BitCast, value(stored),
        type);
  }

  Value truth(bool is_true) const { return algebra_.constant(1, is_true ? 1 : 0); }
  Value both(const Value& a, const Value& b) { return algebra_.select(a, b, truth(false)); }
  Value either(const Value& a, const Value& b) { return algebra_.select(a, truth(true), b); }
  Value opposite(const Value& a) { return algebra_.binary(Instruction::Xor, a, truth(true)); }
  static bool is_false(const Value& a) { return a.is_constant() && a.base().isZero(); }

  // Of a branch or a selection. What the source calls unlikely is left to the interpreter.
  Value condition_of(const Instruction& choice) {
    constexpr u64 kUnlikely = 1000;
    const Value condition = value(choice.getOperand(0));
    u64 if_true = 0;
    u64 if_false = 0;
    if (!llvm::extractBranchWeights(choice, if_true, if_false)) return condition;
    if (if_true * kUnlikely < if_false) return algebra_.seldom(condition);
    return if_false * kUnlikely < if_true ? opposite(algebra_.seldom(opposite(condition)))
                                          : condition;
  }

  Value chooses(const Instruction& branch, const llvm::BasicBlock* target) {
    if (const auto* choice = dyn_cast<llvm::SwitchInst>(&branch)) {
      const bool is_default = choice->getDefaultDest() == target;
      Value listed = truth(false);
      for (const auto& each : choice->cases()) {
        if ((each.getCaseSuccessor() == target) == is_default) continue;
        listed =
            either(listed, algebra_.compare(llvm::CmpInst::ICMP_EQ, value(choice->getCondition()),
                                            value(each.getCaseValue())));
      }
      return is_default ? opposite(listed) : listed;
    }
    if (branch.getNumSuccessors() == 1 || branch.getSuccessor(0) == branch.getSuccessor(1))
      return truth(true);
    const Value condition = condition_of(branch);
    return branch.getSuccessor(0) == target ? condition : opposite(condition);
  }

  Value takes(const llvm::BasicBlock* from, const llvm::BasicBlock* to) {
    const Value arrives = reaches(from);
    return is_false(arrives) ? arrives : both(arrives, chooses(*from->getTerminator(), to));
  }

  Value reaches(const llvm::BasicBlock* block) {
    if (const auto known = values_.find(block); known != values_.end()) return known->second;
    Value arrives = truth(block->isEntryBlock());
    for (const llvm::BasicBlock* before : llvm::predecessors(block))
      arrives = either(arrives, takes(before, block));
    return values_[block] = arrives;
  }

  Value value(const llvm::Value* of) {
    if (const auto known = values_.find(of); known != values_.end()) return known->second;
    if (isa<llvm::Constant>(of)) return Algebra::scalar(const_cast<llvm::Value*>(of));
    Value computed = compute(llvm::cast<Instruction>(*of));
    return values_[of] = std::move(computed);
  }

  Value join(const llvm::PHINode& phi) {
    std::optional<Value> chosen;
    for (const llvm::BasicBlock* from : phi.blocks()) {
      const Value taken = takes(from, phi.getParent());
      if (is_false(taken)) continue;
      const Value incoming = value(phi.getIncomingValueForBlock(from));
      chosen = chosen ? algebra_.select(taken, incoming, *chosen) : incoming;
    }
    return chosen ? *chosen : Algebra::scalar(llvm::Constant::getNullValue(phi.getType()));
  }

  Value compute(const Instruction& instruction) {
    const auto operand = [&](unsigned index) { return value(instruction.getOperand(index)); };
    if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) return join(*phi);
    const Value first = operand(0);
    if (isa<llvm::FreezeInst>(instruction)) return algebra_.freeze(first);
    if (isa<llvm::UnaryOperator>(instruction)) return algebra_.negate_float(first);
    if (const auto* cast = dyn_cast<llvm::CastInst>(&instruction))
      return algebra_.cast(cast->getOpcode(), first, cast->getDestTy());
    if (const auto* comparison = dyn_cast<llvm::CmpInst>(&instruction))
      return algebra_.compare(comparison->getPredicate(), first, operand(1));
    if (isa<llvm::SelectInst>(instruction)) {
      const Value condition = condition_of(instruction);
      if (condition.is_constant()) return operand(condition.base().isOne() ? 1 : 2);
      const Value if_true = operand(1);
      return algebra_.select(condition, if_true, operand(2));
    }
    if (const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction)) {
      std::vector<Value> arguments;
      for (const llvm::Value* argument : call->args()) arguments.push_back(value(argument));
      return algebra_.intrinsic(call->getIntrinsicID(), call->getType(), arguments);
    }
    Value second = operand(1);
    // A branch may have kept a division from trapping.
    if (instruction.isIntDivRem())
      second = algebra_.select(reaches(instruction.getParent()), second,
                               algebra_.constant(second.bits(), 1));
    return algebra_.binary(llvm::cast<llvm::BinaryOperator>(instruction).getOpcode(), first,
                           second);
  }

  const llvm::Function& function_;
  Algebra& algebra_;
  // A block's says whether a thread reaches it.
  std::map<const llvm::Value*, Value> values_;
};

}  // namespace

LaneFunctions::LaneFunctions(const std::string& bitcode_file, llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  module_ = llvm::getLazyIRFileModule(bitcode_file, error, context);
  if (!module_) llvm::report_fatal_error(error.getMessage(), false);
}

const llvm::Function* LaneFunctions::find(const std::string& name) {
  const auto [entry, is_new] = found_.try_emplace(name);
  if (!is_new) return entry->second;
  const std::string member = "_Z" + name.substr(0, name.size() - 1) + "10in_bitcodeE";
  llvm::Function* found = nullptr;
  for (llvm::Function& function : *module_) {
    if (!function.getName().starts_with(member)) continue;
    // Two files may give one name to different functions.
    if (std::exchange(found, &function) != nullptr) return nullptr;
  }
  if (found == nullptr || llvm::errorToBool(found->materialize())) return nullptr;
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> loops;
  llvm::FindFunctionBackedges(*found, loops);
  return entry->second =
             loops.empty() && llvm::all_of(llvm::instructions(*found), can_widen) ? found : nullptr;
}

std::vector<Value> LaneFunctions::apply(const llvm::Function& function, u64 mode,
                                        llvm::ArrayRef<Value> sources,
                                        llvm::ArrayRef<llvm::Type*> results, Algebra& algebra) {
  Evaluation evaluation(function, mode, sources, algebra);
  std::vector<Value> values;
  for (llvm::Type* type : results) values.push_back(evaluation.result(values.size(), type));
  return values;
}

}  // namespace warplab::codegen
