#include "passes/ptxgen/announcements.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/EHPersonalities.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

#include "passes/ptxgen/shortcuts.h"
#include "support/library_headers.h"

namespace warplab::passes {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

std::string path_of(const llvm::DIFile& file) {
  llvm::SmallString<128> path = file.getFilename();
  llvm::sys::path::make_absolute(file.getDirectory(), path);
  llvm::sys::path::remove_dots(path);
  return std::string(path);
}

bool is_the_users(const llvm::DIFile* file) {
  return file != nullptr && !is_library_header(path_of(*file));
}

llvm::Constant* constant_of(llvm::Module& module, llvm::Constant* value) {
  return new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::PrivateLinkage,
                                  value);
}

llvm::Constant* text_of(llvm::Module& module, llvm::StringRef text) {
  return constant_of(module, llvm::ConstantDataArray::getString(module.getContext(), text));
}

// Each is a file's name and a line.
class Sites {
 public:
  explicit Sites(llvm::Module& module) : module_(module) {}

  // Null outside the user's lines.
  llvm::Constant* of(const llvm::DILocation* place) {
    if (place == nullptr || place->getLine() == 0 || !is_the_users(place->getFile()))
      return nullptr;
    llvm::Constant*& site = sites_[{place->getFile(), place->getLine()}];
    llvm::Constant*& file = sites_[{place->getFile(), 0}];
    if (file == nullptr) file = text_of(module_, path_of(*place->getFile()));
    llvm::Constant* line = llvm::IRBuilder<>(module_.getContext()).getInt64(place->getLine());
    if (site == nullptr) site = constant_of(module_, llvm::ConstantStruct::getAnon({file, line}));
    return site;
  }

 private:
  llvm::Module& module_;
  std::map<std::pair<const llvm::DIFile*, unsigned>, llvm::Constant*> sites_;
};

class FunctionAnnouncer {
 public:
  FunctionAnnouncer(llvm::Function& function, Sites& sites, const llvm::TargetLibraryInfo& library)
      : function_(function), sites_(sites), library_(library), builder_(function.getContext()) {
    const llvm::DISubprogram* about = function.getSubprogram();
    has_frame_ = about != nullptr && is_the_users(about->getFile()) &&
                 !function.getName().contains("__device_stub__");
    if (function.hasPersonalityFn()) funclets_ = llvm::colorEHFunclets(function);
  }

  void run() {
    keep_scalars_in_registers();
    llvm::SmallVector<Instruction*> original;
    for (Instruction& instruction : instructions(function_)) original.push_back(&instruction);
    llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> loops;
    llvm::FindFunctionBackedges(function_, loops);

    builder_.SetInsertPoint(original.front());
    depth_ = has_frame_ ? announce("__warplab_enter", {}, builder_.getInt32Ty())
                        : static_cast<Value*>(builder_.getInt32(0));
    for (Instruction* instruction : original) {
      builder_.SetInsertPoint(instruction);
      site_ = has_frame_ ? sites_.of(instruction->getDebugLoc()) : nullptr;
      if (site_ == nullptr) site_ = llvm::Constant::getNullValue(builder_.getPtrTy());
      visit(*instruction);
    }
    for (const auto& [from, to] : loops) {
      if (from->getTerminator()->isEHPad()) continue;
      builder_.SetInsertPoint(const_cast<Instruction*>(from->getTerminator()));
      announce(kLoopsShortcut, {});
    }
  }

 private:
  // That leaves the variables that a pointer can reach, and makes the rest far quicker.
  void keep_scalars_in_registers() {
    if (function_.callsFunctionThatReturnsTwice()) return;
    llvm::SmallVector<llvm::AllocaInst*> scalars;
    for (Instruction& instruction : function_.getEntryBlock()) {
      auto* variable = dyn_cast<llvm::AllocaInst>(&instruction);
      if (variable != nullptr && llvm::isAllocaPromotable(variable)) scalars.push_back(variable);
    }
    llvm::DominatorTree dominators(function_);
    llvm::PromoteMemToReg(scalars, dominators);
  }

  void visit(Instruction& instruction) {
    if (auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
      touch(load->getPointerOperand(), size_of(load->getType()), false);
    } else if (auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
      touch(store->getPointerOperand(), size_of(store->getValueOperand()->getType()), true);
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      touch(instruction.getOperand(0), size_of(instruction.getOperand(1)->getType()), true);
    } else if (auto* fill = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      if (auto* copy = dyn_cast<llvm::MemTransferInst>(fill))
        touch(copy->getRawSource(), copy->getLength(), false);
      touch(fill->getRawDest(), fill->getLength(), true);
    } else if (auto* variable = dyn_cast<llvm::AllocaInst>(&instruction)) {
      if (has_frame_) announce_life(*variable);
    } else if (auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
      if (!llvm::isa<llvm::IntrinsicInst>(call)) announce_call(*call);
    } else if (has_frame_ && llvm::isa<llvm::ReturnInst>(instruction)) {
      announce("__warplab_leave", {depth_});
    }
  }

  void touch(Value* pointer, Value* size, bool writes) {
    const auto* fixed = dyn_cast<llvm::ConstantInt>(size);
    const bool is_within_variable =
        fixed != nullptr &&
        llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(pointer->stripInBoundsConstantOffsets());
    if (is_within_variable) return;
    const bool is_small = fixed != nullptr && fixed->getZExtValue() <= kMostShortcutBytes;
    announce(is_small ? kTouchesShortcut : "__warplab_touches",
             {depth_, site_, pointer, builder_.CreateZExtOrTrunc(size, builder_.getInt64Ty()),
              builder_.getInt32(writes ? 1 : 0)});
  }

  void announce_life(llvm::AllocaInst& variable) {
    const auto declarations = llvm::findDVRDeclares(&variable);
    if (declarations.empty() || declarations.front()->getVariable()->isArtificial()) return;
    Value* name = text_of(*function_.getParent(), declarations.front()->getVariable()->getName());
    Value* size = builder_.CreateMul(
        size_of(variable.getAllocatedType()),
        builder_.CreateZExtOrTrunc(variable.getArraySize(), builder_.getInt64Ty()));
    llvm::SmallVector<llvm::LifetimeIntrinsic*> marks;
    for (llvm::User* user : variable.users()) {
      if (auto* mark = dyn_cast<llvm::LifetimeIntrinsic>(user)) marks.push_back(mark);
    }
    for (llvm::LifetimeIntrinsic* mark : marks) {
      const bool starts = mark->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
      builder_.SetInsertPoint(mark);
      announce("__warplab_variable",
               {depth_, &variable, starts ? size : builder_.getInt64(0), name});
    }
    builder_.SetInsertPoint(variable.getNextNode());
    if (marks.empty()) announce("__warplab_variable", {depth_, &variable, size, name});
  }

  void announce_call(llvm::CallBase& call) {
    if (has_frame_) announce("__warplab_calls", {depth_, site_});
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration()) return;
    // The C and C++ libraries announce nothing, so their callers do it for them.
    llvm::LibFunc known{};
    const bool is_c = library_.getLibFunc(*callee, known);
    const auto argument = [&](unsigned index) { return call.getArgOperand(index); };
    if (is_c && (known == llvm::LibFunc_fread || known == llvm::LibFunc_fwrite)) {
      touch(argument(0), builder_.CreateMul(argument(1), argument(2)),
            known == llvm::LibFunc_fread);
    } else if (is_c && known == llvm::LibFunc_memcmp) {
      for (const unsigned side : {0, 1}) touch(argument(side), argument(2), false);
    } else if (is_c || callee->getName().starts_with("_ZNSt")) {
      // A printf may only show a pointer.
      const unsigned count =
          callee->getName().contains("scanf") ? call.arg_size() : callee->arg_size();
      for (unsigned index = 0; index < count; ++index) {
        Value* pointer = argument(index);
        if (!pointer->getType()->isPointerTy() ||
            llvm::isa<llvm::AllocaInst, llvm::Constant>(llvm::getUnderlyingObject(pointer))) {
          continue;
        }
        announce("__warplab_hands_over", {pointer, builder_.getInt32(is_c ? 1 : 0)});
      }
    }
  }

  Value* size_of(llvm::Type* type) {
    return builder_.getInt64(function_.getDataLayout().getTypeStoreSize(type));
  }

  Value* announce(llvm::StringRef name, llvm::ArrayRef<Value*> arguments,
                  llvm::Type* result = nullptr) {
    llvm::SmallVector<llvm::Type*> types;
    for (const Value* argument : arguments) types.push_back(argument->getType());
    const llvm::FunctionCallee callee = function_.getParent()->getOrInsertFunction(
        name,
        llvm::FunctionType::get(result != nullptr ? result : builder_.getVoidTy(), types, false));
    // In a handler of exceptions, a call that does not name the handler is thrown away.
    llvm::SmallVector<llvm::OperandBundleDef, 1> bundles;
    for (llvm::BasicBlock* start : funclets_.lookup(builder_.GetInsertBlock())) {
      if (start->isEHPad() && bundles.empty())
        bundles.emplace_back("funclet", &*start->getFirstNonPHIIt());
    }
    llvm::CallInst* call = builder_.CreateCall(callee, arguments, bundles);
    call->setDoesNotThrow();
    return call;
  }

  llvm::Function& function_;
  Sites& sites_;
  const llvm::TargetLibraryInfo& library_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<llvm::BasicBlock*, llvm::ColorVector> funclets_;
  bool has_frame_ = false;
  Value* depth_ = nullptr;
  llvm::Constant* site_ = nullptr;
};

void announce_statics(llvm::Module& module) {
  llvm::IRBuilder<> builder(module.getContext());
  auto* constructor = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                             llvm::GlobalValue::InternalLinkage, "", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", constructor));
  const llvm::FunctionCallee announce =
      module.getOrInsertFunction("__warplab_static", builder.getVoidTy(), builder.getPtrTy(),
                                 builder.getInt64Ty(), builder.getPtrTy());
  for (llvm::GlobalVariable& variable : module.globals()) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> about;
    variable.getDebugInfo(about);
    if (about.empty() || variable.isDeclaration() || variable.isThreadLocal() ||
        about.front()->getVariable()->getName().empty()) {
      continue;
    }
    builder.CreateCall(
        announce,
        {&variable,
         builder.getInt64(module.getDataLayout().getTypeAllocSize(variable.getValueType())),
         text_of(module, about.front()->getVariable()->getName())});
  }
  builder.CreateRetVoid();
  llvm::appendToGlobalCtors(module, constructor, 0);
}

// clang names main() after its parameters. The host can call any of them alike.
void give_main_one_name(llvm::Module& module) {
  llvm::Function* main = module.getFunction("main");
  if (main == nullptr || main->isDeclaration()) return;
  if (llvm::GlobalAlias* alias = module.getNamedAlias("__main_void")) alias->eraseFromParent();
  main->setName("__main_argc_argv");
}

}  // namespace

void add_announcements(llvm::Module& module) {
  const llvm::TargetLibraryInfoImpl functions(module.getTargetTriple());
  const llvm::TargetLibraryInfo library(functions);
  Sites sites(module);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) FunctionAnnouncer(function, sites, library).run();
  }
  define_shortcuts(module);
  announce_statics(module);
  give_main_one_name(module);
  // Otherwise each call of a template's instance would go through the loader.
  for (llvm::GlobalValue& value : module.global_values()) {
    if (value.isWeakForLinker() && !value.isDeclarationForLinker())
      value.setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
  llvm::StripDebugInfo(module);
}

}  // namespace warplab::passes
