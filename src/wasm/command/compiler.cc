// The clang that runs as WebAssembly. Its driver cannot compile CUDA, so its front end is called
// directly, and ptxgen is its back end for the device.
#include <algorithm>
#include <set>

#include "source/lexer.h"
#include "support/language.h"
#include "toolchain/compilers/clang_family.h"
#include "toolchain/installation.h"

namespace warplab::toolchain {
namespace {

constexpr const char* kHostTriple = "wasm64-unknown-emscripten";
constexpr const char* kDeviceTriple = "nvptx64-nvidia-cuda";

Path tool(const char* name) { return installation_prefix() / "bin" / name; }
Path clang_folder() { return installation_prefix() / "lib/clang"; }

Strings system_header_folders() {
  const Path system = clang_folder() / "system";
  return {system / "compat", system / "c++/v1", clang_folder() / "include", system};
}

Strings front_end_options(const Unit& unit, const Recipe& recipe, Side side) {
  const bool is_cuda = unit.kind == SourceKind::Cuda;
  // Its C library knows no current folder.
  const std::string folder = absolute_path(recipe.folder);
  Strings options{"-cc1",
                  "-triple",
                  side == Side::Host ? kHostTriple : kDeviceTriple,
                  "-x",
                  is_cuda                      ? "cuda"
                  : unit.kind == SourceKind::C ? "c"
                                               : "c++",
                  "-working-directory",
                  folder,
                  "-fdebug-compilation-dir=" + folder,
                  "-disable-free",
                  "-fgnuc-version=4.2.1",
                  "-ferror-limit",
                  "19",
                  "-D_GNU_SOURCE",
                  "-resource-dir",
                  clang_folder(),
                  "-disable-llvm-passes",
                  "-emit-llvm-bc",
                  "-sys-header-deps",
                  "-MT",
                  "object",
                  "-dependency-file",
                  absolute_path(unit.by_product(side == Side::Host ? ".d" : ".device.d"))};
  if (unit.kind != SourceKind::C) append(options, {"-fcxx-exceptions", "-fexceptions"});
  if (is_cuda) {
    append(options, {"-aux-triple", side == Side::Host ? kDeviceTriple : kHostTriple,
                     "-internal-isystem", clang_folder() / "include/cuda_wrappers"});
    append(options, cuda_front_end_options(unit, recipe));
  }
  add_each(options, "-internal-isystem", system_header_folders());
  append(options, source_options(unit, recipe, side, {}));
  // On Linux <stdlib.h> brings it, and programs count on its uint.
  if (is_cuda) append(options, {"-include", "sys/types.h"});
  for (const std::string& option : recipe.flags.host_options) {
    if (option.starts_with("-D") || option.starts_with("-I") ||
        (side == Side::Host && option.starts_with("-W") && !option.starts_with("-Werror") &&
         !option.contains(','))) {
      options.push_back(option);
    }
  }
  return options;
}

// For both the front end and the back end. Programs are loaded beside the runtime.
Strings host_target_options(const CompilerFlags& flags) {
  return {"-mrelocation-model", "pic", "-pic-level", "2", "-exception-model=wasm",
          "-target-feature", "+exception-handling", "-mllvm", "-wasm-enable-eh", "-mllvm",
          "-wasm-enable-sjlj",
          // Safari knows only these.
          "-mllvm", "-wasm-use-legacy-eh",
          flags.optimisation.empty() ? "-O0" : "-O" + flags.optimisation};
}

struct HeaderSearch {
  void read(const Path& file) {
    if (!seen.insert(real_path(file)).second) return;
    int conditions = 0;
    const std::string text = read_file(file).value_or("");
    const std::string code = source::code_only(text);
    for (std::size_t at = 0, end = 0; at < code.size(); at = end + 1) {
      end = std::min(code.find('\n', at), code.size());
      if (!trimmed(std::string_view(code).substr(at, end - at), " \t").starts_with('#')) continue;
      const std::string line = text.substr(at, end - at);
      Strings words = split(line, "# \t<>\"");
      words.resize(2);
      if (words[0].starts_with("if")) ++conditions;
      if (words[0] == "endif") --conditions;
      if (words[0] == "define" && may_affect_headers(words[1]) && !line.contains('('))
        is_safe = false;
      if (words[0] != "include") continue;
      if (is_file(file.parent_path() / words[1])) {
        read(file.parent_path() / words[1]);
      } else if (conditions == 0) {
        names.insert(words[1]);
      }
    }
  }

  std::set<Path> seen;
  std::set<std::string> names;
  bool is_safe = true;
};

// The headers from `folders` that the source, or a header of its own, includes unconditionally.
// None if it defines a macro that could change them. Compiling just these ahead hides no missing
// #include.
Strings standard_headers_of(const Path& source, const Strings& folders) {
  HeaderSearch search;
  search.read(source);
  std::erase_if(search.names, [&](const std::string& name) {
    return !search.is_safe || name == "cuda_runtime.h" ||
           std::ranges::none_of(folders,
                                [&](const Path& folder) { return is_file(folder / name); });
  });
  return {search.names.begin(), search.names.end()};
}

class WasmClang final : public ClangFamily {
 public:
  using ClangFamily::ClangFamily;

  std::vector<Invocation> compile(const Unit& unit, const Recipe& recipe) const override {
    if (unit.kind != SourceKind::Cuda) return {};
    const CompilerFlags& flags = recipe.flags;
    const Path code = unit.by_product(".device.bc");
    Strings back_end{tool("ptxgen"), code, "-o", unit.by_product(".ptx"),
                     "-card=sm_" + recipe.target.code.name()};
    append(back_end, back_end_options(flags));
    if (flags.device_debug) back_end.emplace_back("-unoptimised");
    if (recipe.for_checking) back_end.emplace_back("-warplab-checks");
    return {device_pass(unit, recipe, code), {back_end}};
  }

  Result<Steps> finish(const Unit& unit, const Recipe& recipe) const override {
    if (recipe.flags.relocatable) return needs_linux("-rdc=true");
    if (std::ranges::count(recipe.flags.host_options, "-fopenmp") != 0)
      return needs_linux("OpenMP");
    const Path code = unit.by_product(".bc");
    Invocation front_end = host_pass(unit, recipe, code);
    if (unit.kind == SourceKind::Cuda) {
      if (const Result<> done = finish_ptx(unit, recipe); !done)
        return std::unexpected(done.error());
      if (makes_ptx_only(recipe)) return {};
      append(front_end.arguments, {"-fcuda-include-gpubinary", unit.by_product(".ptx")});
    }
    const Path announcing = unit.by_product(".host.bc");
    Strings back_end{"-cc1", "-triple",  kHostTriple, "-emit-obj", "-x",
                     "ir",   announcing, "-o",        unit.object};
    append(back_end, host_target_options(recipe.flags));
    return Steps{
        front_end, {{tool("ptxgen"), "-host", code, "-o", announcing}}, command(back_end, recipe)};
  }

  // The symbols that a program may leave undefined.
  Result<Path> write_for_link(const Strings& /*inputs*/, const Recipe& recipe) const override {
    std::string offered = read_file(library_folder() / "runtime.symbols").value_or("");
    for (const std::string& option : recipe.flags.linker_options) {
      // This linker makes no aliases, but the loader takes an extern "C" f for a missing f(int).
      if (option.starts_with("--defsym=")) offered += split(option, "=")[1] + '\n';
    }
    const Path symbols = recipe.scratch / "offered.symbols";
    const Result<> written = write_file(symbols, offered);
    return written ? Result<Path>(symbols) : std::unexpected(written.error());
  }

  Invocation link(const Strings& inputs, const Path& symbols, const Path& output,
                  const Recipe& recipe) const override {
    Strings arguments{tool("wasm-ld"),
                      "-mwasm64",
                      "-shared",
                      "--experimental-pic",
                      "-Bsymbolic",
                      "--export=__main_argc_argv",
                      "--strip-all",
                      "--threads=1",
                      "--unresolved-symbols=report-all",
                      "-o",
                      output};
    for (const std::string& input : inputs) arguments.push_back(absolute_path(input));
    for (const std::string& option : recipe.flags.linker_options) {
      if (option.starts_with("--defsym="))
        arguments.push_back("--export=" + split(option, "=").back());
    }
    arguments.push_back("--allow-undefined-file=" + symbols.native());
    for (const std::string& library : recipe.flags.libraries) {
      // The others that exist here are a part of the runtime.
      if (const Path archive = library_folder() / ("lib" + library + ".a"); is_file(archive))
        append(arguments, {"--whole-archive", archive, "--no-whole-archive"});
    }
    return {arguments};
  }

 private:
  static std::unexpected<Error> needs_linux(std::string_view what) {
    return failure(tr("{} needs warplab for Linux", "{} 需要 Linux 版的 warplab", what));
  }

  Strings further_headers(std::span<const Unit> units, const Recipe& recipe) const override {
    Strings folders = system_header_folders();
    folders.push_back(recipe.headers);
    return units.size() == 1 ? standard_headers_of(recipe.folder / units.front().source, folders)
                             : Strings();
  }

  Invocation header_pass(Side side, const Unit& unit, const Recipe& recipe) const override {
    // Where none of the user's files can be taken for a header.
    Recipe elsewhere = recipe;
    elsewhere.folder = library_folder();
    Invocation pass = side == Side::Host ? host_pass(unit, elsewhere, unit.object)
                                         : device_pass(unit, elsewhere, unit.object);
    std::erase(pass.arguments, "-emit-llvm-bc");
    append(pass.arguments, {"-emit-pch", "-fno-pch-timestamp", "-fpch-instantiate-templates"});
    return pass;
  }

  Invocation device_pass(const Unit& unit, const Recipe& recipe, const Path& output) const {
    const CompilerFlags& flags = recipe.flags;
    Strings options = front_end_options(unit, recipe, Side::Device);
    append(options,
           {"-fcuda-is-device", "-target-cpu", "sm_" + recipe.target.code.name(), "-target-feature",
            "+ptx80", flags.device_debug ? "-O0" : "-O3", "-relaxed-aliasing",
            "-fno-threadsafe-statics", "-discard-value-names", "-w",
            flags.device_debug ? "-debug-info-kind=standalone"
                               : "-debug-info-kind=line-directives-only",
            "-dwarf-version=2", "-mframe-pointer=all",
            flags.fused_multiply_add.value_or(true) ? "-ffp-contract=fast" : "-ffp-contract=off",
            "-o", output, unit.source});
    if (flags.flush_to_zero.value_or(flags.fast_math))
      options.emplace_back("-fdenormal-fp-math-f32=preserve-sign,preserve-sign");
    return command(options, recipe);
  }

  Invocation host_pass(const Unit& unit, const Recipe& recipe, const Path& output) const {
    Strings options = front_end_options(unit, recipe, Side::Host);
    append(options, host_target_options(recipe.flags));
    append(options, {"-mconstructor-aliases", "-fvisibility=hidden", "-ffp-contract=off",
                     "-discard-value-names", "-o", output, unit.source});
    if (std::ranges::count(recipe.flags.host_options, "-g0") != 0) return command(options, recipe);
    // `check` also asks for the names of variables, and where their lives end.
    append(options, recipe.for_checking ? Strings{"-debug-info-kind=constructor",
                                                  "-fsanitize-address-use-after-scope"}
                                        : Strings{"-debug-info-kind=line-tables-only"});
    return command(options, recipe);
  }
};

}  // namespace

Result<std::unique_ptr<Compiler>> find_compiler(const std::string& choice, const Cache& /*cache*/) {
  if (!choice.empty() && choice != "clang") {
    return failure(tr("{} needs warplab for Linux; this one has only its own clang",
                      "{} 需要 Linux 版的 warplab；这个版本只有自带的 clang", choice));
  }
  return std::make_unique<WasmClang>(
      CompilerFacts{.kind = CompilerKind::Clang,
                    .executable = tool("clang"),
                    .version = "22",
                    .architectures = {70, 72, 75, 80, 86, 87, 89, 90},
                    .tools = {tool("clang")},
                    .headers = include_folder(),
                    .passes = tool("ptxgen")});
}

}  // namespace warplab::toolchain
