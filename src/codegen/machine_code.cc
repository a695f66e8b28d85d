#include "codegen/stages.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace warplab::codegen {
namespace {

// The kernel's loops are already as they should be, so this only tidies.
constexpr const char* kPasses =
    "function(mem2reg,simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,"
    "simplifycfg),globaldce";

constexpr const char* kAvx512 = "x86-64-v4";

// Lays all sections out in one buffer. They refer to each other by distance, and to nothing else.
class Image final : public llvm::RuntimeDyld::MemoryManager, public llvm::JITSymbolResolver {
 public:
  explicit Image(std::size_t object_bytes) : room_(2 * object_bytes + 16 * kPageBytes) {}

  u8* start() {
    return room_.data() + llvm::offsetToAlignedAddr(room_.data(), llvm::Align(kPageBytes));
  }
  std::size_t size() const { return size_; }

  u8* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned /*id*/,
                          llvm::StringRef /*name*/) override {
    size_ = llvm::alignTo(size_, std::max(alignment, 64U)) + size;
    if (size_ + kPageBytes > room_.size())
      llvm::report_fatal_error("the image is too large", false);
    return start() + size_ - size;
  }
  u8* allocateDataSection(uintptr_t size, unsigned alignment, unsigned id, llvm::StringRef name,
                          bool /*is_read_only*/) override {
    return allocateCodeSection(size, alignment, id, name);
  }
  void registerEHFrames(u8* /*frames*/, uint64_t /*address*/, size_t /*size*/) override {}
  void deregisterEHFrames() override {}
  bool finalizeMemory(std::string* /*error*/) override { return false; }

  void lookup(const LookupSet& symbols, OnResolvedFunction /*resolved*/) override {
    llvm::report_fatal_error("the code needs " + *symbols.begin(), false);
  }
  llvm::Expected<LookupSet> getResponsibilitySet(const LookupSet& symbols) override {
    return symbols;
  }

 private:
  static constexpr std::size_t kPageBytes = 4096;

  std::vector<u8> room_;
  std::size_t size_ = 0;
};

void optimise(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::removeUnreachableBlocks(*module.getFunction(Unit::kEntryName));
  if (llvm::verifyModule(module, &llvm::errs()))
    llvm::report_fatal_error("the kernel was written wrongly", false);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager calls;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(calls);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, calls, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, kPasses));
  passes.run(module, modules);
}

llvm::SmallString<0> object_of(const llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
  passes.run(*llvm::CloneModule(module));
  return bytes;
}

// LLVM up to 22 may give a vpternlog that merges under a mask the wrong truth table (its issue
// 157929). The instruction is formed too late for the IR to prevent, so this looks for its prefix
// and opcode. Data that only look like one cost speed.
bool may_be_miscompiled(llvm::ArrayRef<u8> bytes) {
  for (; bytes.size() > 4; bytes = bytes.drop_front()) {
    const bool is_ternary_logic =
        bytes[0] == 0x62 && (bytes[1] & 7) == 3 && (bytes[2] & 7) == 5 && bytes[4] == 0x25;
    const bool merges = (bytes[3] & 7) != 0 && (bytes[3] & 0x80) == 0;
    if (is_ternary_logic && merges) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<llvm::TargetMachine> machine_for(const std::string& triple, exec::SimdLevel level) {
  // The bitcode decides, so that this can also serve a program that runs under an emulator.
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) llvm::report_fatal_error(llvm::StringRef(error), false);
  const char* processor = level == exec::SimdLevel::Avx512 ? kAvx512
                          : level == exec::SimdLevel::Avx2 ? "x86-64-v3"
                                                           : "generic";
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, processor, "", options, llvm::Reloc::PIC_));
}

void add_image(llvm::Module& module, llvm::TargetMachine& machine, jit::Product& product) {
  optimise(module, machine);
  llvm::SmallString<0> bytes = object_of(module, machine);
  if (machine.getTargetCPU() == kAvx512 && may_be_miscompiled(llvm::arrayRefFromStringRef(bytes)))
    bytes = object_of(module, *machine_for(module.getTargetTriple(), exec::SimdLevel::Avx2));

  const auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({bytes, "kernel"}));
  Image image(bytes.size());
  llvm::RuntimeDyld linker(image, image);
  linker.loadObject(*object);
  linker.resolveRelocations();
  if (linker.hasError()) llvm::report_fatal_error(linker.getErrorString(), false);
  product.image.assign(image.start(), image.start() + image.size());
  product.start = static_cast<u8*>(linker.getSymbolLocalAddress(Unit::kEntryName)) - image.start();
}

}  // namespace warplab::codegen
