#include "lower/refusals.h"

#include <set>

#include "lower/locations.h"
#include "lower/symbol_table.h"
#include "ptx/capability.h"
#include "support/language.h"
#include "support/symbols.h"

namespace warplab::lower {
namespace {

constexpr u64 kMostStaticShared = 48 << 10;
constexpr u64 kMostConstant = 64 << 10;
constexpr u64 kMostParameters = 32'764;

class Reviewer {
 public:
  Reviewer(const Image& image, AssemblyTarget target) : image_(image), target_(target) {}

  std::vector<std::string> run() {
    const SymbolTable& symbols = image_.symbols();
    for (u32 index = 0; index < symbols.functions.size(); ++index) {
      const ptx::Function& function = *symbols.functions[index].syntax;
      review_instructions(function);
      if (function.is_kernel)
        review_kernel(function, *image_.kernel_at(SymbolTable::function_address(index)));
    }
    u64 constant = 0;
    for (const GlobalVariable& variable : image_.variables()) {
      if (variable.constant) constant = round_up(constant, variable.alignment) + variable.size;
    }
    if (constant > kMostConstant) {
      refuse({}, tr("the __constant__ variables take {} bytes, and the limit is {}; make the large "
                    "ones __device__",
                    "__constant__ 变量共占 {} 字节，而上限是 {} 字节；请把较大的改为 __device__",
                    constant, kMostConstant));
    }
    return std::move(refusals_);
  }

 private:
  void review_instructions(const ptx::Function& function) {
    for (const ptx::Instruction& instruction : function.instructions) {
      const auto require = [&](std::string_view feature, unsigned capability) {
        if (capability <= target_.capability || !too_new_.emplace(feature).second) return;
        // In ptxas's words, so that one piece of advice follows either.
        refuse(line_of(function, instruction.location),
               fmt::format("'{}' requires .target sm_{} or higher", feature, capability));
      };
      const Form form = Form::decode(instruction.mnemonic);
      require(instruction.mnemonic, first_capability(form));
      if (form.is(Opcode::Wgmma) && target_.capability >= 90 &&
          (target_.capability != 90 || !target_.for_one_architecture) &&
          too_new_.emplace("wgmma").second) {
        refuse(line_of(function, instruction.location),
               tr("wgmma exists on Hopper alone: compile with -arch=sm_90a, for --gpu h100",
                  "只有 Hopper 才有 wgmma：请用 -arch=sm_90a 编译，并使用 --gpu h100"));
      }
      for (const ptx::Operand& operand : instruction.operands) {
        if (const auto special = ptx::Special::decode(operand.name))
          require(operand.name, first_capability(*special));
      }
    }
  }

  void review_kernel(const ptx::Function& kernel, const KernelInfo& info) {
    const auto refuse_kernel = [&](const std::string& why) {
      refuse(line_of(kernel, kernel.locations.size() > 1 ? 1 : 0),
             tr("kernel {} {}", "核函数 {} {}", readable_name(info.name), why));
    };
    if (info.static_shared_bytes > kMostStaticShared && !target_.for_one_architecture) {
      refuse_kernel(
          tr("declares {} bytes of shared memory, and the limit is {}; for more, use an `extern "
             "__shared__` array and cudaFuncSetAttribute",
             "声明了 {} 字节的共享内存，而上限是 {} 字节；需要更多时，请使用 `extern __shared__` "
             "数组和 cudaFuncSetAttribute",
             info.static_shared_bytes, kMostStaticShared));
    }
    if (info.parameter_bytes > kMostParameters) {
      refuse_kernel(
          tr("takes {} bytes of parameters, and the limit is {}; pass a pointer to device memory "
             "instead",
             "的参数共 {} 字节，而上限是 {} 字节；请改为传递指向设备内存的指针",
             info.parameter_bytes, kMostParameters));
    }
    if (info.required_cluster && target_.capability < 90) {
      refuse(line_of(kernel, 0), "'.reqnctapercluster' requires .target sm_90 or higher");
    }
  }

  SourceLine line_of(const ptx::Function& function, u32 location) const {
    LocationTable table;
    const u32 index = table.add(image_.symbols().modules[0], function)[location];
    return table.take()[index].source;
  }

  void refuse(const SourceLine& where, const std::string& why) {
    refusals_.push_back(where.line == 0
                            ? "error: " + why
                            : fmt::format("{}:{}: error: {}", where.file, where.line, why));
  }

  const Image& image_;
  const AssemblyTarget target_;
  std::set<std::string_view> too_new_;
  std::vector<std::string> refusals_;
};

}  // namespace

std::vector<std::string> refusals(std::string ptx, AssemblyTarget target) {
  // PTX that warplab cannot read is reported when the program needs it.
  const auto image = Image::link({std::move(ptx)});
  return image ? Reviewer(**image, target).run() : std::vector<std::string>();
}

}  // namespace warplab::lower
