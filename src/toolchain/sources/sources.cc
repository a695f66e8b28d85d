#include "toolchain/sources/sources.h"

#include <algorithm>

#include "report/source_file.h"
#include "source/lexer.h"
#include "support/language.h"
#include "toolchain/sources/respelling.h"

namespace warplab::toolchain {
namespace {

constexpr std::size_t kLargestSourceMebibytes = 64;

std::optional<SourceKind> kind_by_name(const Path& path) {
  if (path.extension() == ".c") return SourceKind::C;
  const std::string extension = lower_case(path.extension());
  if (extension == ".cu" || extension == ".cuh") return SourceKind::Cuda;
  for (const char* cxx : {".cpp", ".cc", ".cxx", ".c++", ".c"}) {
    if (extension == cxx) return SourceKind::Cxx;
  }
  return std::nullopt;
}

bool has_device_code(const SourceFile& file) {
  return has_word(file.code, "__global__") || has_word(file.code, "__device__") ||
         (file.code.contains("<<<") && file.code.contains(">>>"));
}

// Each name keeps its opening quote or angle bracket.
Strings included_names(const SourceFile& file) {
  Strings names;
  const std::string_view directive = "include";
  for (std::size_t at = 0; (at = find_word(file.code, directive, at)) != std::string::npos;) {
    at += directive.size();
    const std::string_view rest = without_leading(std::string_view(file.text).substr(at), " \t");
    if (rest.starts_with('"') || rest.starts_with('<')) {
      names.emplace_back(rest.substr(0, rest.find_first_of("\">\n", 1)));
    }
  }
  return names;
}

std::string as_c_string(const std::string& text) {
  const std::string escaped = replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"");
  return '"' + replace_all(escaped, "\n", "\\n") + '"';
}

// ptxas cannot parse a file name that holds a double quote, so device code gets a stand-in for it.
std::string line_directive(const Path& path) {
  const std::string whole = absolute_path(path);
  if (!whole.contains('"')) return fmt::format("#line 1 {}\n", as_c_string(path));
  return fmt::format(R"(#undef WARPLAB_FILE
#ifndef __CUDA_ARCH__
#define WARPLAB_FILE {}
#else
#define WARPLAB_FILE {}
#endif
#line 1 WARPLAB_FILE
)",
                     as_c_string(path), as_c_string(replace_all(whole, "\"", kQuoteStandIn)));
}

}  // namespace

bool is_toolkit_folder(const Path& folder) { return is_file(folder / "cuda_runtime_api.h"); }

bool is_source_name(const Path& path) { return kind_by_name(path).has_value(); }

bool is_linker_input_name(const Path& path) {
  const Path extension = path.extension();
  return extension == ".o" || extension == ".obj" || extension == ".a" || extension == ".so" ||
         path.filename().native().contains(".so.");
}

Path staged_path(const Path& folder, const Path& path) {
  return folder / made_plain(absolute_path(path).relative_path());
}

Result<Sources> Sources::read(const Strings& inputs, const CompilerFlags& flags) {
  Sources sources;
  for (const std::string& input : inputs) {
    if (is_linker_input_name(input)) continue;
    const SourceKind kind = flags.kind.value_or(kind_by_name(input).value_or(SourceKind::Cuda));
    if (const Result<> added = sources.add(input, kind); !added) {
      return std::unexpected(added.error());
    }
  }
  for (const std::string& header : flags.pre_includes) {
    // One that is not here may yet be on the compiler's own path.
    if (is_file(header)) std::ignore = sources.add(header, std::nullopt);
  }
  Strings folders = flags.include_folders;
  std::erase_if(folders, is_toolkit_folder);
  for (std::size_t file = 0; file < sources.files_.size(); ++file) {
    sources.add_includes_of(file, folders);
  }
  return sources;
}

Result<> Sources::add(const Path& path, std::optional<SourceKind> kind) {
  const Path place = absolute_path(path);
  const auto is_here = [&](const SourceFile& file) {
    return file.path.filename() == path.filename() && absolute_path(file.path) == place;
  };
  if (std::ranges::any_of(files_, is_here)) return {};

  const Result<std::string> bytes = read_file(path, kLargestSourceMebibytes);
  if (!bytes) return std::unexpected(bytes.error());
  SourceFile file{.path = path, .text = report::decode_source(*bytes), .kind = kind};
  if (file.text.contains('\0')) {
    return failure(tr("{} is not a text file", "{} 不是文本文件", path.string()));
  }
  file.code = source::code_only(file.text);
  // A pipe can be read only once, so the compiler needs a copy of that too.
  file.converted = file.text != *bytes || !is_file(path) || path.native().starts_with("/dev/");
  if (kind && has_device_code(file)) file.kind = SourceKind::Cuda;
  files_.push_back(std::move(file));
  return {};
}

void Sources::add_includes_of(std::size_t file, const Strings& folders) {
  const Path own_folder = files_[file].path.parent_path();
  for (const std::string& name : included_names(files_[file])) {
    Strings search = folders;
    if (name.starts_with('"')) search.insert(search.begin(), own_folder);
    for (const std::string& folder : search) {
      const Path header = Path(folder) / name.substr(1);
      if (!is_file(header)) continue;
      // If it is unreadable and really included, the compiler says so.
      std::ignore = add(header, std::nullopt);
      break;
    }
  }
}

std::optional<SourceLine> Sources::find(std::string_view word) const {
  for (const SourceFile& file : files_) {
    const std::size_t at = find_word(file.code, word);
    if (at == std::string::npos) continue;
    const auto lines_before = std::ranges::count(std::string_view(file.code).substr(0, at), '\n');
    return SourceLine{file.path, static_cast<u32>(lines_before + 1)};
  }
  return std::nullopt;
}

void Sources::respell_for_clang() {
  std::string all_code;
  for (const SourceFile& file : files_) all_code += file.code + '\n';
  for (SourceFile& file : files_) {
    if (file.kind.value_or(SourceKind::Cuda) != SourceKind::Cuda) continue;
    std::string respelt = respelt_for_clang(file.text, all_code);
    if (respelt == file.text) continue;
    file.text = std::move(respelt);
    file.code = source::code_only(file.text);
    file.converted = true;
  }
}

bool Sources::need_staging() const {
  return std::ranges::any_of(files_, [](const SourceFile& file) {
    return file.converted || !is_plain_path(absolute_path(file.path)) || !is_plain_path(file.path);
  });
}

Result<> Sources::stage(const Path& folder) const {
  for (const SourceFile& file : files_) {
    const std::string copy = line_directive(file.path) + file.text + '\n';
    const Path staged = staged_path(folder, file.path);
    Result<> written = write_file(staged, copy);
    // An #include still spells a header's name as it really is.
    if (written && !file.kind)
      written = write_file(staged.parent_path() / file.path.filename(), copy);
    if (!written) return written;
  }
  return {};
}

}  // namespace warplab::toolchain
