#include <fmt/core.h>

#include "toolchain/compiler.h"
#include "toolchain/device_link.h"
#include "toolchain/sources.h"

namespace warplab::toolchain {
namespace {

// For every file, on either side.
Strings source_options(const Unit& unit, const Recipe& recipe) {
  const CompilerFlags& flags = recipe.flags;
  Strings options{"-isystem", recipe.headers, "-fno-color-diagnostics"};
  // nvcc and GCC let these pass, so programs written for them have them.
  append(options, {"-Wno-c++11-narrowing", "-Wno-register", "-Wno-vla-cxx-extension",
                   "-Wno-reserved-user-defined-literal", "-Wno-unknown-warning-option",
                   "-Wno-error=implicit-function-declaration", "-Wno-error=int-conversion"});
  if (!flags.standard.empty() && flags.standard.contains("++") != (unit.kind == SourceKind::C)) {
    options.push_back("-std=" + flags.standard);
  }
  if (flags.no_warnings) options.emplace_back("-w");
  if (flags.per_thread_stream) options.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  if (flags.relocatable) options.emplace_back("-D__CUDACC_RDC__");
  append(options, flags.macros);

  for (const auto& [option, folders] : {std::pair("-I", flags.include_folders),
                                        std::pair("-isystem", flags.system_include_folders)}) {
    // NVIDIA's headers would shadow ours, and clang cannot compile them without the rest.
    for (const std::string& folder : folders) {
      if (!is_toolkit_folder(folder)) append(options, {option, folder});
    }
  }
  if (unit.kind == SourceKind::Cuda) append(options, {"-include", "cuda_runtime.h"});
  add_each(options, "-include", flags.pre_includes);
  return options;
}

Strings cuda_options(const Unit& unit, const Recipe& recipe) {
  const std::string unit_id = "-cuid=" + digest({unit.object});
  Strings options{"-x", "cuda", "-nocudainc", "-nocudalib",
                  // A toolkit that clang found by itself would only draw a warning.
                  "--cuda-path=" + recipe.headers.native(),
                  "--cuda-gpu-arch=sm_" + recipe.target.code.name(), "--cuda-feature=+ptx80",
                  // Selects the launch calls of today's runtime.
                  "-Xclang", "-target-sdk-version=12.0", "-Xclang",
                  "-fcuda-allow-variadic-functions",
                  // Both sides must agree on the names of static kernels. The driver passes
                  // its option on to the device's side only.
                  unit_id, "-Xclang", unit_id};
  if (recipe.flags.relocatable) options.emplace_back("-fgpu-rdc");
  if (recipe.flags.per_thread_stream)
    append(options, {"-Xclang", "-fgpu-default-stream=per-thread"});
  if (recipe.flags.fast_math) options.emplace_back("-D__USE_FAST_MATH__");
  if (recipe.flags.device_debug) options.emplace_back("-D__CUDACC_DEBUG__");
  return options;
}

Strings device_options(const CompilerFlags& flags) {
  // Type punning through pointers is everyday CUDA, and nvcc lets it work.
  Strings options{"--cuda-device-only", "-S", "-fno-strict-aliasing",
                  flags.device_debug ? "-O0" : "-O3", "-gline-directives-only",
                  // The host pass sees all the code too, and repeating its warnings helps nobody.
                  "-w"};
  if (flags.flush_to_zero.value_or(flags.fast_math)) {
    options.emplace_back("-fgpu-flush-denormals-to-zero");
  }
  if (!flags.precise_division.value_or(!flags.fast_math)) {
    append(options, {"-mllvm", "-nvptx-prec-divf32=1"});
  }
  if (!flags.precise_square_root.value_or(!flags.fast_math)) {
    append(options, {"-mllvm", "-nvptx-prec-sqrtf32=0"});
  }
  if (!flags.fused_multiply_add.value_or(true)) {
    append(options, {"-ffp-contract=off", "-mllvm", "-nvptx-fma-level=0"});
  }
  for (const std::string& option : flags.host_options) {
    if (option.starts_with("-D") || option.starts_with("-I")) options.push_back(option);
  }
  return options;
}

Strings host_options(const CompilerFlags& flags) {
  Strings options{"-c", "-g", "-fno-optimize-sibling-calls", "-ffp-contract=off"};
  if (!flags.optimisation.empty()) options.push_back("-O" + flags.optimisation);
  append(options, flags.host_options);
  return options;
}

bool is_provided_by_runtime(std::string_view name) {
  return name.starts_with("__warplab_") || name == "vprintf" || name == "__assertfail" ||
         name == "malloc" || name == "free" || name == "cudaGraphSetConditional";
}

class Clang final : public Compiler {
 public:
  using Compiler::Compiler;

  Steps compile(const Unit& unit, const Recipe& recipe) const override {
    if (!recipe.flags.makes_objects()) return {stop_early(unit, recipe)};
    Strings host = host_options(recipe.flags);
    append(host, source_options(unit, recipe));
    append(host, {"-MD", "-MF", unit.by_product(".d"), "-o", unit.object});
    if (unit.kind != SourceKind::Cuda) {
      append(host, {"-x", unit.kind == SourceKind::C ? "c" : "c++", unit.source});
      return {run_clang(host, recipe)};
    }

    const Path ptx = unit.by_product(".ptx");
    append(host, cuda_options(unit, recipe));
    append(host, {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", ptx,
                  unit.source});
    // clang embeds the file as it is, and the runtime finds the end of the text by a NUL.
    const Invocation add_nul{.arguments = {"truncate", "--size=+1", ptx}};
    Steps steps{device_pass(unit, recipe, ptx), add_nul, run_clang(host, recipe)};

    // Code for a newer target than clang knows must still fail on a card that is too old for it.
    const Target& target = recipe.target;
    if (target.wanted.number > target.code.number) {
      const std::string edit =
          fmt::format("s/^[.]target sm_[0-9]*/.target sm_{}/", target.wanted.name());
      steps.insert(steps.begin() + 1, {.arguments = {"sed", "-i", edit, ptx}});
    }
    return steps;
  }

  Invocation compile_device_code(const Unit& unit, const Recipe& recipe) const override {
    return device_pass(unit, recipe, unit.object);
  }

  // With nvcc, it is ptxas that notices a function or variable from another file.
  std::string review(const Unit& unit, const Recipe& recipe) const override {
    if (recipe.flags.relocatable || !recipe.flags.makes_objects()) return {};
    for (const std::string& line : split(read_file(unit.by_product(".ptx")).value_or(""), "\n")) {
      if (!line.starts_with(".extern") || line.contains(".shared")) continue;
      const std::string name = split(line.substr(0, line.find('[')), " \t;(").back();
      if (!is_provided_by_runtime(name)) return fmt::format("Unresolved extern '{}'\n", name);
    }
    return {};
  }

  Result<Steps> link(const Strings& inputs, const Path& output,
                     const Recipe& recipe) const override {
    const Result<Path> units = write_device_link(inputs, recipe);
    if (!units) return std::unexpected(units.error());
    Strings arguments{"--driver-mode=g++", "-o", output, "-fPIC", "-isystem", recipe.headers};
    if (recipe.flags.phase == "dlink") {
      append(arguments, {"-c", "-x", "c++", units->empty() ? "/dev/null" : *units});
      return Steps{run_clang(arguments, recipe)};
    }
    if (recipe.flags.shared) arguments.emplace_back("-shared");
    append(arguments, recipe.flags.host_options);
    if (!units->empty()) arguments.push_back(*units);
    append(arguments, inputs);
    add_each(arguments, "-Xlinker", recipe.flags.linker_options);
    append(arguments, library_options(recipe, facts().runtime_version()));
    return Steps{run_clang(arguments, recipe)};
  }

 private:
  Invocation device_pass(const Unit& unit, const Recipe& recipe, const Path& ptx) const {
    Strings device = device_options(recipe.flags);
    append(device, source_options(unit, recipe));
    append(device, cuda_options(unit, recipe));
    append(device, {"-MD", "-MF", unit.by_product(".device.d"), "-o", ptx, unit.source});
    return run_clang(device, recipe);
  }

  // PTX, preprocessed text or dependencies: all are the device's view of a file, as with nvcc.
  Invocation stop_early(const Unit& unit, const Recipe& recipe) const {
    Invocation pass = device_pass(unit, recipe, unit.object);
    if (recipe.flags.phase != "ptx") pass.arguments.emplace_back("-E");
    return pass;
  }

  Invocation run_clang(Strings arguments, const Recipe& recipe) const {
    arguments.emplace_back("-Qunused-arguments");
    return command(std::move(arguments), recipe);
  }
};

}  // namespace

std::unique_ptr<Compiler> make_clang(CompilerFacts facts) {
  return std::make_unique<Clang>(std::move(facts));
}

}  // namespace warplab::toolchain
