#include "toolchain/compilers/flags.h"

#include <algorithm>
#include <functional>

#include "storage/files.h"
#include "support/language.h"

namespace warplab::toolchain {
namespace {

// Applies an option's value, and returns whether it was a valid one.
using Action = std::function<bool(CompilerFlags&, const std::string& value)>;

struct Flag {
  std::string_view long_name;
  std::string_view short_name;
  bool takes_value;
  // Empty for an option that goes to nvcc as it stands.
  Action action;
};

constexpr bool kValue = true;
constexpr bool kSwitch = false;

bool ignore(CompilerFlags& /*flags*/, const std::string& /*value*/) { return true; }

Action turn_on(bool CompilerFlags::* field) {
  return [field](CompilerFlags& flags, const std::string&) { return flags.*field = true; };
}

template <class Field>
Action set_truth(Field CompilerFlags::* field) {
  return [field](CompilerFlags& flags, const std::string& value) {
    flags.*field = value == "true" || value == "1";
    return value == "true" || value == "1" || value == "false" || value == "0";
  };
}

Action set_text(std::string CompilerFlags::* field) {
  return [field](CompilerFlags& flags, const std::string& value) {
    flags.*field = value;
    return true;
  };
}

Action add_split(Strings CompilerFlags::* field, const char* separators = ",") {
  return [=](CompilerFlags& flags, const std::string& value) {
    append(flags.*field, split(value, separators));
    return true;
  };
}

// nvcc splits lists of paths at commas, but a path that exists is surely meant whole.
Action add_paths(Strings CompilerFlags::* field) {
  return [field](CompilerFlags& flags, const std::string& value) {
    append(flags.*field, is_folder(value) || is_file(value) ? Strings{value} : split(value, ","));
    return true;
  };
}

// "A=1,B=2" is two macros, as it is for nvcc, while "LIST=1,2" can only be one.
Action add_macros(const char* option) {
  return [option](CompilerFlags& flags, const std::string& value) {
    Strings macros = split(value, ",");
    const bool is_list = value.find_first_of("(\"'{<\\") == std::string::npos &&
                         std::ranges::none_of(macros, [](const std::string& macro) {
                           return leading_number(macro) || !is_identifier_character(macro[0]);
                         });
    if (!is_list) macros = {replace_all(value, "\\,", ",")};
    for (const std::string& macro : macros) flags.macros.push_back(option + macro);
    return !macros.empty();
  };
}

Action set_phase(std::string_view phase) {
  return [phase](CompilerFlags& flags, const std::string&) {
    // Listing dependencies or writing PTX stops earlier than a -c beside it.
    const bool compiles = phase == "c" || phase == "dc";
    if (!compiles || flags.makes_objects()) flags.phase = phase;
    if (phase == "dc") flags.relocatable = true;
    return true;
  };
}

bool add_architecture(CompilerFlags& flags, const std::string& value) {
  if (value == "native" || value == "all" || value == "all-major") return true;
  const std::optional<Architecture> architecture = parse_architecture(value);
  if (architecture) flags.architectures.push_back(*architecture);
  return architecture.has_value();
}

// Of "arch=compute_80,code=sm_80" only the first half matters, since warplab runs the PTX.
bool add_generated_code(CompilerFlags& flags, const std::string& value) {
  const Strings rest = split(line_after(value, "arch="), ",\"");
  return !rest.empty() && add_architecture(flags, rest.front());
}

bool set_kind(CompilerFlags& flags, const std::string& value) {
  if (value == "cu") flags.kind = SourceKind::Cuda;
  if (value == "c++") flags.kind = SourceKind::Cxx;
  if (value == "c") flags.kind = SourceKind::C;
  return flags.kind.has_value();
}

bool set_default_stream(CompilerFlags& flags, const std::string& value) {
  flags.per_thread_stream = value == "per-thread";
  return flags.per_thread_stream || value == "legacy" || value == "null";
}

bool set_optimisation(CompilerFlags& flags, const std::string& value) {
  flags.optimisation = value;
  return leading_number(value) || value == "s" || value == "g" || value == "fast";
}

const std::vector<Flag>& known_flags() {
  using F = CompilerFlags;
  static const std::vector<Flag> flags{
      {"define-macro", "D", kValue, add_macros("-D")},
      {"undefine-macro", "U", kValue, add_macros("-U")},
      {"include-path", "I", kValue, add_paths(&F::include_folders)},
      {"system-include", "isystem", kValue, add_paths(&F::system_include_folders)},
      {"pre-include", "include", kValue, add_paths(&F::pre_includes)},
      {"x", "x", kValue, set_kind},
      {"std", "std", kValue, set_text(&F::standard)},
      {"optimize", "O", kValue, set_optimisation},
      {"disable-warnings", "w", kSwitch, turn_on(&F::no_warnings)},

      {"gpu-architecture", "arch", kValue, add_architecture},
      {"generate-code", "gencode", kValue, add_generated_code},
      {"relocatable-device-code", "rdc", kValue, set_truth(&F::relocatable)},
      {"device-debug", "G", kSwitch, turn_on(&F::device_debug)},
      {"default-stream", "default-stream", kValue, set_default_stream},
      {"use_fast_math", "use_fast_math", kSwitch, turn_on(&F::fast_math)},
      {"use-fast-math", "use-fast-math", kSwitch, turn_on(&F::fast_math)},
      {"ftz", "ftz", kValue, set_truth(&F::flush_to_zero)},
      {"prec-div", "prec-div", kValue, set_truth(&F::precise_division)},
      {"prec-sqrt", "prec-sqrt", kValue, set_truth(&F::precise_square_root)},
      {"fmad", "fmad", kValue, set_truth(&F::fused_multiply_add)},

      {"compiler-bindir", "ccbin", kValue, set_text(&F::host_compiler)},
      {"compiler-options", "Xcompiler", kValue, add_split(&F::host_options, ", \"")},
      {"linker-options", "Xlinker", kValue, add_split(&F::linker_options, ", \"")},
      {"library-path", "L", kValue, add_paths(&F::library_folders)},
      {"library", "l", kValue, add_split(&F::libraries)},

      {"output-file", "o", kValue, set_text(&F::output)},
      {"compile", "c", kSwitch, set_phase("c")},
      {"device-c", "dc", kSwitch, set_phase("dc")},
      {"device-w", "dw", kSwitch, set_phase("c")},
      {"device-link", "dlink", kSwitch, set_phase("dlink")},
      {"shared", "shared", kSwitch, turn_on(&F::shared)},
      {"lib", "lib", kSwitch, set_phase("lib")},
      {"ptx", "ptx", kSwitch, set_phase("ptx")},
      {"cubin", "cubin", kSwitch, set_phase("cubin")},
      {"fatbin", "fatbin", kSwitch, set_phase("fatbin")},
      {"preprocess", "E", kSwitch, set_phase("E")},
      {"generate-dependencies", "M", kSwitch, set_phase("M")},
      {"generate-nonsystem-dependencies", "MM", kSwitch, set_phase("MM")},
      {"generate-dependencies-with-compile", "MD", kSwitch, turn_on(&F::write_dependencies)},
      {"generate-nonsystem-dependencies-with-compile", "MMD", kSwitch,
       turn_on(&F::write_dependencies)},
      {"dependency-output", "MF", kValue, set_text(&F::dependency_file)},
      {"dependency-target-name", "MT", kValue, set_text(&F::dependency_target)},
      {"generate-dependency-targets", "MP", kSwitch, turn_on(&F::phony_dependencies)},
      {"verbose", "v", kSwitch, turn_on(&F::verbose)},
      {"dryrun", "dryrun", kSwitch, turn_on(&F::dry_run)},
      {"run", "run", kSwitch, turn_on(&F::run)},
      {"run-args", "run-args", kValue, add_split(&F::run_arguments)},
      {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", kSwitch,
       turn_on(&F::forward_unknown)},
      {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", kSwitch,
       turn_on(&F::forward_unknown)},
      {"forward-unknown-opts", "forward-unknown-opts", kSwitch, turn_on(&F::forward_unknown)},

      // warplab decides these itself, or they change nothing that it runs.
      {"debug", "g", kSwitch, ignore},
      {"generate-line-info", "lineinfo", kSwitch, ignore},
      {"gpu-code", "code", kValue, ignore},
      {"cudart", "cudart", kValue, ignore},
      {"cudadevrt", "cudadevrt", kValue, ignore},
      {"machine", "m", kValue, ignore},
      {"m64", "m64", kSwitch, ignore},
      {"link", "link", kSwitch, ignore},
      {"no-device-link", "nodlink", kSwitch, ignore},
      {"threads", "t", kValue, ignore},
      {"split-compile", "split-compile", kValue, ignore},
      {"dlink-time-opt", "dlto", kSwitch, ignore},
      {"no-compress", "no-compress", kSwitch, ignore},
      {"compress-mode", "compress-mode", kValue, ignore},
      {"fatbin-options", "Xfatbin", kValue, ignore},
      {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", kSwitch, ignore},
      {"keep", "keep", kSwitch, ignore},
      {"save-temps", "save-temps", kSwitch, ignore},
      {"keep-dir", "keep-dir", kValue, ignore},
      {"objdir-as-tempdir", "objtemp", kSwitch, ignore},
      {"target-directory", "target-dir", kValue, ignore},

      // clang has lambdas and constexpr on the device without being asked.
      {"extended-lambda", "extended-lambda", kSwitch},
      {"expt-extended-lambda", "expt-extended-lambda", kSwitch},
      {"expt-relaxed-constexpr", "expt-relaxed-constexpr", kSwitch},
      {"maxrregcount", "maxrregcount", kValue},
      {"ptxas-options", "Xptxas", kValue},
      {"nvlink-options", "Xnvlink", kValue},
      {"cudafe-options", "Xcudafe", kValue},
      {"resource-usage", "res-usage", kSwitch},
      {"restrict", "restrict", kSwitch},
      {"dopt", "dopt", kValue},
      {"Ofast-compile", "Ofc", kValue},
      {"extra-device-vectorization", "extra-device-vectorization", kSwitch},
      {"extensible-whole-program", "ewp", kSwitch},
      {"keep-device-functions", "keep-device-functions", kSwitch},
      {"source-in-ptx", "src-in-ptx", kSwitch},
      {"jump-table-density", "jtd", kValue},
      {"static-global-template-stub", "static-global-template-stub", kValue},
      {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", kValue},
      {"no-host-device-initializer-list", "nohdinitlist", kSwitch},
      {"no-host-device-move-forward", "nohdmoveforward", kSwitch},
      {"allow-unsupported-compiler", "allow-unsupported-compiler", kSwitch},
      {"no-exceptions", "noeh", kSwitch},
      {"Werror", "Werror", kValue},
      {"Wreorder", "Wreorder", kSwitch},
      {"Wdefault-stream-launch", "Wdefault-stream-launch", kSwitch},
      {"Wmissing-launch-bounds", "Wmissing-launch-bounds", kSwitch},
      {"Wext-lambda-captures-this", "Wext-lambda-captures-this", kSwitch},
      {"Wno-deprecated-declarations", "Wno-deprecated-declarations", kSwitch},
      {"diag-error", "diag-error", kValue},
      {"diag-suppress", "diag-suppress", kValue},
      {"diag-warn", "diag-warn", kValue},
      {"display-error-number", "err-no", kSwitch},
      {"no-display-error-number", "no-err-no", kSwitch},
      {"brief-diagnostics", "brief-diag", kValue},
      {"optimization-info", "opt-info", kValue},
      {"ftemplate-depth", "ftemplate-depth", kValue},
      {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", kValue},
  };
  return flags;
}

struct Match {
  const Flag* flag = nullptr;
  std::optional<std::string> value;
};

Match match_whole_name(const std::string& argument) {
  const std::size_t equals = argument.find('=');
  std::string_view name = std::string_view(argument).substr(1, equals - 1);
  if (name.starts_with('-')) name.remove_prefix(1);
  for (const Flag& flag : known_flags()) {
    if (name != flag.long_name && name != flag.short_name) continue;
    if (equals == std::string::npos) return {&flag};
    if (flag.takes_value) return {&flag, argument.substr(equals + 1)};
  }
  return {};
}

// A one-letter option may have its value attached, as in -O3 and -lm.
Match match_letter(const std::string& argument) {
  const bool takes_any_text = std::string_view("DUILlO").contains(argument[1]);
  if (!takes_any_text && !leading_number(std::string_view(argument).substr(2))) return {};
  for (const Flag& flag : known_flags()) {
    if (flag.takes_value && flag.short_name == argument.substr(1, 1)) {
      return {&flag, argument.substr(2)};
    }
  }
  return {};
}

// People often give nvcc the host compiler's own options, and there is no doubt what they mean.
bool take_host_option(const std::string& argument, CompilerFlags& flags) {
  if (argument.starts_with("-Wl,")) {
    append(flags.linker_options, split(argument.substr(4), ","));
    return true;
  }
  const bool is_debug_level = argument.starts_with("-ggdb") ||
                              (argument.starts_with("-g") && leading_number(argument.substr(2)));
  const bool is_host_option = std::string_view("Wfm").contains(argument[1]) || is_debug_level ||
                              argument == "-pthread" || argument == "-pedantic" ||
                              argument == "-rdynamic" || argument == "-pipe" || argument == "-pg" ||
                              flags.forward_unknown;
  if (is_host_option) flags.host_options.push_back(argument);
  return is_host_option;
}

}  // namespace

Result<std::size_t> take_flag(std::span<const std::string> arguments, CompilerFlags& flags) {
  const std::string& argument = arguments.front();
  if (argument.size() < 2 || argument[0] != '-') return 0;
  Match match = match_whole_name(argument);
  if (match.flag == nullptr) match = match_letter(argument);
  if (match.flag == nullptr) return take_host_option(argument, flags) ? 1 : 0;

  const Flag& flag = *match.flag;
  const bool value_follows = flag.takes_value && !match.value;
  if (value_follows && arguments.size() < 2) {
    return failure(tr("{} needs a value", "{} 后面缺少取值", argument));
  }
  const std::string value = value_follows ? arguments[1] : match.value.value_or("");
  if (!flag.action) {
    flags.nvcc_options.push_back(fmt::format("-{}", flag.short_name) +
                                 (flag.takes_value ? '=' + value : ""));
  } else if (!flag.action(flags, value)) {
    return failure(
        tr("'{}' is not a valid value for -{}", "“{}”不是 -{} 的有效取值", value, flag.short_name));
  }
  return value_follows ? 2 : 1;
}

Strings flag_names() {
  Strings names;
  for (const Flag& flag : known_flags()) {
    names.push_back(fmt::format("--{}", flag.long_name));
    if (flag.short_name.size() > 2) names.push_back(fmt::format("-{}", flag.short_name));
  }
  return names;
}

}  // namespace warplab::toolchain
