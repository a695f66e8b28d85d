#include <fmt/core.h>

#include <algorithm>

#include "toolchain/compilers/compiler.h"

namespace warplab::toolchain {
namespace {

void add_choice(Strings& arguments, const char* option, std::optional<bool> choice) {
  if (choice) arguments.push_back(fmt::format("{}={}", option, *choice));
}

// Options for compiling and linking alike.
Strings common_options(const Recipe& recipe) {
  const CompilerFlags& flags = recipe.flags;
  const Target& target = recipe.target;
  // Only the assembler refuses what is too large for a card, so it always runs.
  const std::string code = fmt::format(
      "[sm_{},compute_{}]", target.machine.value_or(target.code).name(), target.code.name());

  Strings options{"-gencode", fmt::format("arch=compute_{},code={}", target.code.name(), code),
                  "-Wno-deprecated-gpu-targets"};
  if (flags.relocatable) options.emplace_back("-rdc=true");
  if (flags.no_warnings) options.emplace_back("-w");
  if (!flags.host_compiler.empty()) append(options, {"-ccbin", flags.host_compiler});
  add_each(options, "-Xcompiler", flags.host_options);
  append(options, flags.nvcc_options);
  return options;
}

const char* language_name(SourceKind kind) {
  if (kind == SourceKind::Cuda) return "cu";
  return kind == SourceKind::Cxx ? "c++" : "c";
}

// Objects that the user brings may be relocatable whatever this command line says.
bool may_need_device_link(const Strings& inputs, const Recipe& recipe) {
  const auto is_users = [&](const Path& input) {
    return input.parent_path() != recipe.scratch || std::filesystem::is_symlink(input);
  };
  return recipe.flags.relocatable || recipe.flags.phase == "dlink" ||
         std::ranges::any_of(inputs, is_users) || !archives_named_by(recipe.flags).empty();
}

class Nvcc final : public Compiler {
 public:
  using Compiler::Compiler;

  std::vector<Invocation> compile(const Unit& unit, const Recipe& recipe) const override {
    const CompilerFlags& flags = recipe.flags;
    Strings arguments = common_options(recipe);
    append(arguments, {flags.device_debug ? "-G" : "-lineinfo", "-g", "-Xcompiler",
                       "-fno-optimize-sibling-calls"});
    if (!flags.optimisation.empty()) {
      append(arguments, {"-Xcompiler", "-O" + flags.optimisation});
    }
    if (!flags.standard.empty() && flags.standard.contains("++") != (unit.kind == SourceKind::C)) {
      arguments.push_back(unit.kind == SourceKind::C
                              ? "-Xcompiler=-std=" + flags.standard
                              : "-std=" + replace_all(flags.standard, "gnu++", "c++"));
    }
    if (flags.per_thread_stream) arguments.emplace_back("--default-stream=per-thread");
    if (flags.fast_math) arguments.emplace_back("--use_fast_math");
    add_choice(arguments, "--ftz", flags.flush_to_zero);
    add_choice(arguments, "--prec-div", flags.precise_division);
    add_choice(arguments, "--prec-sqrt", flags.precise_square_root);
    add_choice(arguments, "--fmad", flags.fused_multiply_add);

    for (const std::string& macro : flags.macros) {
      arguments.push_back(replace_all(macro, ",", "\\,"));
    }
    add_each(arguments, "-I", without_own_headers(flags.include_folders));
    add_each(arguments, "-isystem", without_own_headers(flags.system_include_folders));
    // A toolkit from conda may come without the headers of cuBLAS and its like.
    append(arguments,
           {"-Xcompiler", "-idirafter", "-Xcompiler", '"' + recipe.headers.native() + '"'});
    add_each(arguments, "-include", flags.pre_includes);
    append(arguments, {"-x", language_name(unit.kind), unit.source});
    if (flags.lists_dependencies_only()) {
      append(arguments, {"-M", "-o", unit.by_product(".d")});
    } else {
      append(arguments, recipe.device_only      ? Strings{"-fatbin", "--no-compress"}
                        : flags.makes_objects() ? Strings{"-c"}
                                                : Strings{'-' + flags.phase});
      append(arguments, {"-o", unit.object});
      if (flags.phase != "E") append(arguments, {"-MD", "-MF", unit.by_product(".d")});
    }
    return {command(arguments, recipe)};
  }

  Invocation link(const Strings& inputs, const Path& /*written*/, const Path& output,
                  const Recipe& recipe) const override {
    Strings arguments = common_options(recipe);
    if (!recipe.flags.phase.empty()) arguments.push_back('-' + recipe.flags.phase);
    if (recipe.flags.shared && recipe.flags.phase.empty()) arguments.emplace_back("-shared");
    if (!may_need_device_link(inputs, recipe)) arguments.emplace_back("--no-device-link");
    // With --cudart=none, nvcc would skip the device link too.
    append(arguments, {"--cudart=shared", "-o", output});
    append(arguments, inputs);
    if (recipe.flags.phase == "dlink") {
      for (const Path& archive : archives_named_by(recipe.flags)) arguments.push_back(archive);
      return command(arguments, recipe);
    }
    add_each(arguments, "-Xlinker", recipe.flags.linker_options);
    append(arguments, library_options(recipe, facts().runtime_version()));
    return command(arguments, recipe);
  }

 private:
  // nvcc finds them itself, under a name by which reports can tell them from the user's.
  Strings without_own_headers(Strings folders) const {
    std::erase_if(folders, [this](const Path& folder) {
      const Path real = real_path(folder);
      return real == facts().headers || real == facts().headers / "cccl";
    });
    return folders;
  }
};

}  // namespace

std::unique_ptr<Compiler> make_nvcc(CompilerFacts facts) {
  return std::make_unique<Nvcc>(std::move(facts));
}

}  // namespace warplab::toolchain
