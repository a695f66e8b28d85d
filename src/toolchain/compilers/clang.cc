#include <algorithm>

#include "toolchain/compilers/clang_family.h"
#include "toolchain/elf_file.h"

namespace warplab::toolchain {
namespace {

Strings cuda_options(const Unit& unit, const Recipe& recipe) {
  Strings options{"-x", "cuda", "-nocudainc", "-nocudalib",
                  // A toolkit that clang found by itself would only draw a warning.
                  "--cuda-path=" + recipe.headers.native(),
                  "--cuda-gpu-arch=sm_" + recipe.target.code.name(), "--cuda-feature=+ptx80",
                  // Or the driver would give the device's side one of its own.
                  "-cuid=" + digest({unit.object})};
  add_each(options, "-Xclang", cuda_front_end_options(unit, recipe));
  if (recipe.flags.relocatable) options.emplace_back("-fgpu-rdc");
  return options;
}

Strings device_options(const CompilerFlags& flags) {
  // Type punning through pointers is everyday CUDA, and nvcc lets it work.
  Strings options{"--cuda-device-only", "-S", "-fno-strict-aliasing",
                  flags.device_debug ? "-O0" : "-O3",
                  flags.device_debug ? "-g" : "-gline-directives-only",
                  // The host pass sees all the code too, and repeating its warnings helps nobody.
                  "-w"};
  // Without it, a struct that only the host constructs has no members.
  if (flags.device_debug) options.emplace_back("-fstandalone-debug");
  if (flags.flush_to_zero.value_or(flags.fast_math)) {
    options.emplace_back("-fgpu-flush-denormals-to-zero");
  }
  if (!flags.fused_multiply_add.value_or(true)) options.emplace_back("-ffp-contract=off");
  for (const std::string& option : flags.host_options) {
    if (option.starts_with("-D") || option.starts_with("-I")) options.push_back(option);
  }
  return options;
}

Strings host_options(const CompilerFlags& flags) {
  Strings options{"-c", "-g", "-fno-optimize-sibling-calls", "-ffp-contract=off"};
  if (!flags.optimisation.empty()) options.push_back("-O" + flags.optimisation);
  append(options, flags.host_options);
  // A project's -Werror was meant for GCC's warnings.
  options.emplace_back("-Wno-error");
  // The object must be one that objcopy can edit.
  append(options, {"-fno-lto", "-fno-addrsig"});
  return options;
}

bool guards_variables(const CompilerFlags& flags) {
  return std::ranges::any_of(flags.host_options, [](const std::string& option) {
    return option.starts_with("-fsanitize=") && option.contains("address");
  });
}

class Clang final : public ClangFamily {
 public:
  using ClangFamily::ClangFamily;

  std::vector<Invocation> compile(const Unit& unit, const Recipe& recipe) const override {
    if (makes_ptx_only(recipe)) return {ptx_pass(unit, recipe)};
    if (!recipe.flags.makes_objects()) return {stop_early(unit, recipe)};
    if (unit.kind != SourceKind::Cuda) return {host_pass(unit, recipe)};
    return {ptx_pass(unit, recipe), host_pass(unit, recipe)};
  }

  // The host pass has not waited for the PTX, and has left a section for it.
  Result<Steps> finish(const Unit& unit, const Recipe& recipe) const override {
    const bool makes_cuda_object = unit.kind == SourceKind::Cuda && recipe.flags.makes_objects();
    if (!makes_cuda_object && !makes_ptx_only(recipe)) return {};
    if (const Result<> done = finish_ptx(unit, recipe); !done) return std::unexpected(done.error());
    if (makes_ptx_only(recipe)) return {};

    const Path file = unit.by_product(".ptx");
    const std::string section = recipe.flags.relocatable ? "__nv_relfatbin" : ".nv_fatbin";
    if (std::ranges::count(read_elf(unit.object).value_or(ElfFile()).sections, section) == 0) {
      return {};
    }
    // The sanitizer would keep the section's old size, and forbid reading the rest.
    if (guards_variables(recipe.flags)) {
      Invocation again = host_pass(unit, recipe, file);
      again.arguments.emplace_back("-w");
      return Steps{again};
    }
    // A clang from conda comes with binary tools of its own.
    const Path beside = facts().executable.parent_path() / "objcopy";
    return Steps{{.arguments = {is_executable(beside) ? beside : "objcopy", "--update-section",
                                section + '=' + file.native(), unit.object}}};
  }

  Result<Path> write_for_link(const Strings& inputs, const Recipe& recipe) const override {
    return write_device_link(inputs, recipe);
  }

  Invocation link(const Strings& inputs, const Path& units, const Path& output,
                  const Recipe& recipe) const override {
    Strings arguments{"--driver-mode=g++", "-o", output, "-fPIC", "-isystem", recipe.headers};
    if (recipe.flags.phase == "dlink") {
      append(arguments, {"-c", "-x", "c++", units.empty() ? "/dev/null" : units});
      return run_clang(arguments, recipe);
    }
    if (recipe.flags.shared) arguments.emplace_back("-shared");
    append(arguments, recipe.flags.host_options);
    if (!units.empty()) arguments.push_back(units);
    append(arguments, inputs);
    add_each(arguments, "-Xlinker", recipe.flags.linker_options);
    append(arguments, library_options(recipe, facts().runtime_version()));
    return run_clang(arguments, recipe);
  }

 private:
  Invocation header_pass(Side side, const Unit& unit, const Recipe& recipe) const override {
    Invocation pass =
        side == Side::Host ? host_pass(unit, recipe) : device_pass(unit, recipe, unit.object);
    append(pass.arguments, {"-S", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp"});
    return pass;
  }

  Invocation device_pass(const Unit& unit, const Recipe& recipe, const Path& output) const {
    Strings device = device_options(recipe.flags);
    append(device, source_options(unit, recipe, Side::Device, {"-Xclang"}));
    append(device, cuda_options(unit, recipe));
    append(device, {"-MD", "-MF", unit.by_product(".device.d"), "-o", output, unit.source});
    return run_clang(device, recipe);
  }

  Invocation ptx_pass(const Unit& unit, const Recipe& recipe) const {
    Invocation pass = device_pass(unit, recipe, unit.by_product(".ptx"));
    add_each(pass.arguments, "-mllvm", back_end_options(recipe.flags));
    if (const std::string plugin = facts().passes; !plugin.empty()) {
      // The second loads it early enough for its option to be known.
      append(pass.arguments, {"-fpass-plugin=" + plugin, "-fplugin=" + plugin});
      if (recipe.for_checking) append(pass.arguments, {"-mllvm", "-warplab-checks"});
    }
    return pass;
  }

  Invocation host_pass(const Unit& unit, const Recipe& recipe, const Path& ptx = {}) const {
    Strings host = host_options(recipe.flags);
    append(host, source_options(unit, recipe, Side::Host, {"-Xclang"}));
    if (unit.kind == SourceKind::Cuda) {
      append(host, cuda_options(unit, recipe));
      append(host, {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                    ptx.empty() ? empty_file(recipe) : ptx});
    } else {
      append(host, {"-x", unit.kind == SourceKind::C ? "c" : "c++"});
    }
    append(host, {"-MD", "-MF", unit.by_product(".d"), "-o", unit.object, unit.source});
    return run_clang(host, recipe);
  }

  // Preprocessed text and dependencies are the device's view of a file, as with nvcc.
  Invocation stop_early(const Unit& unit, const Recipe& recipe) const {
    Invocation pass = device_pass(unit, recipe, unit.object);
    pass.arguments.emplace_back("-E");
    return pass;
  }

  Invocation run_clang(Strings arguments, const Recipe& recipe) const {
    append(arguments, {"-Qunused-arguments", "-fno-color-diagnostics"});
    Invocation invocation = command(std::move(arguments), recipe);
    for (const Path& headers : {recipe.device_headers, recipe.host_headers}) {
      if (!headers.empty()) invocation.readable.push_back(headers);
    }
    return invocation;
  }
};

}  // namespace

std::unique_ptr<Compiler> make_clang(CompilerFacts facts) {
  return std::make_unique<Clang>(std::move(facts));
}

}  // namespace warplab::toolchain
