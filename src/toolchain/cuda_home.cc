#include "toolchain/cuda_home.h"

#include <unistd.h>

#include <algorithm>

#include "support/environment.h"
#include "support/language.h"
#include "toolchain/compilers/toolkit_libraries.h"
#include "toolchain/elf_file.h"
#include "toolchain/installation.h"

namespace warplab::toolchain {
namespace {

namespace fs = std::filesystem;

// Marks a folder as warplab's, and holds a digest of all that it was made from.
constexpr const char* kHomeStamp = "warplab-cuda-home";
constexpr const char* kHomeFormat = "1";
constexpr std::string_view kEmptyArchive = "!<arch>\n";

class HomeWriter {
 public:
  HomeWriter(Path home, const CompilerFacts& compiler)
      : home_(std::move(home)), compiler_(compiler) {
    std::vector<OwnLibrary> libraries = own_libraries(compiler.runtime_version());
    libraries.push_back({"cudart", fmt::format("libcudart.so.{}", compiler.runtime_version())});
    for (const auto& [name, file] : libraries) {
      const Path path = library_folder() / file;
      imports_.push_back({name, path, read_elf(path).value_or(ElfFile()).defined_functions});
    }
  }

  std::string stamp() const {
    Strings parts{home_, compiler_.executable, compiler_.version, compiler_.headers};
    for (const Import& library : imports_) {
      parts.push_back(library.path);
      append(parts, library.calls);
    }
    return fmt::format("{} {}\n", kHomeFormat, digest(parts));
  }

  // The files say that they are in `home_`, wherever they are written.
  Result<> write(const Path& into) const {
    std::vector<std::pair<Path, std::string>> files{{kHomeStamp, stamp()}, {"bin/nvcc", script()}};
    for (const std::string& name : libraries_of_toolkit()) {
      const auto is_own = [&](const Import& own) {
        return name == own.name || name == own.name + "_static";
      };
      if (std::ranges::any_of(imports_, is_own)) continue;
      files.emplace_back(fmt::format("lib64/lib{}.a", name), kEmptyArchive);
    }
    for (const auto& [name, bytes] : files) {
      if (Result<> written = write_file(into / name, bytes); !written) return written;
    }
    try {
      link_up(into);
    } catch (const fs::filesystem_error& error) {
      return cannot_write(home_, error.code().value());
    }
    for (const Import& library : imports_) {
      const Path file = into / fmt::format("lib64/lib{}.so", library.name);
      if (Result<> written = write_import_library(library, file); !written) return written;
    }
    return {};
  }

 private:
  // One of warplab's libraries, by its name for -l.
  struct Import {
    std::string name;
    Path path;
    Strings calls;
  };

  std::string script() const {
    return fmt::format("#!/bin/sh\nWARPLAB_COMPILER={} {}={} exec {} \"$@\"\n",
                       shell_quoted(compiler_.executable), kCudaHomeVariable, shell_quoted(home_),
                       shell_quoted(installation_prefix() / "bin/warplab-nvcc"));
  }

  void link_up(const Path& into) const {
    fs::permissions(into / "bin/nvcc",
                    fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
    // CMake knows a toolkit by this folder.
    fs::create_directories(into / "nvvm/libdevice");
    fs::create_symlink(compiler_.headers, into / "include");
    fs::create_symlink("lib64", into / "lib");
    // Linkers go by a file's contents, so asking for a static library gets the shared one.
    for (const Import& library : imports_) {
      fs::create_symlink(fmt::format("lib{}.so", library.name),
                         into / fmt::format("lib64/lib{}_static.a", library.name));
    }
    for (const Path& tool : compiler_.tools) {
      if (tool.filename() != "ptxas") continue;
      for (const char* name : {"bin2c", "cuobjdump", "fatbinary", "nvdisasm", "nvlink", "ptxas"}) {
        const Path other = tool.parent_path() / name;
        if (is_file(other)) fs::create_symlink(other, into / "bin" / name);
      }
    }
    for (const char* name : {"libcudadevrt.a", "cmake"}) {
      if (compiler_.libraries.empty() || !fs::exists(compiler_.libraries / name)) continue;
      fs::remove(into / "lib64" / name);
      fs::create_symlink(compiler_.libraries / name, into / "lib64" / name);
    }
  }

  // It has the library's functions, all empty, and the library's whole path for its name. A program
  // records that name, and so finds the library without a -rpath, which no Makefile would pass.
  Result<> write_import_library(const Import& library, const Path& file) const {
    const Result<TemporaryFolder> scratch = TemporaryFolder::create();
    if (!scratch) return std::unexpected(scratch.error());
    std::string text;
    for (const std::string& call : library.calls) text += fmt::format("void {}(void) {{}}\n", call);
    const Path source = scratch->path() / "calls.c";
    if (Result<> written = write_file(source, text); !written) return written;

    const Path cc = compiler_.kind == CompilerKind::Clang ? compiler_.executable : "gcc";
    const Result<Outcome> built =
        run_steps({{.arguments = {cc, "-x", "c", source, "-shared", "-fPIC", "-nostdlib", "-o",
                                  file, "-Xlinker", "-soname=" + library.path.native()}}});
    if (!built) return std::unexpected(built.error());
    if (built->succeeded && !library.calls.empty()) return {};
    return failure(tr("cannot make a library to link against from {}\n{}",
                      "无法根据 {} 生成用于链接的库\n{}", library.path.string(), built->output));
  }

  Path home_;
  const CompilerFacts& compiler_;
  std::vector<Import> imports_;
};

}  // namespace

Result<Path> provide_cuda_home(const Path& folder, const CompilerFacts& compiler,
                               const Cache& cache) {
  const Path home =
      real_path(folder.empty() ? cache.folder() / "cuda-homes" /
                                     digest({installation_prefix(), compiler.executable})
                               : absolute_path(folder) / ".");
  const Path place = home.has_filename() ? home : home.parent_path();
  const HomeWriter writer(place, compiler);
  const auto is_current = [&] { return read_file(place / kHomeStamp) == writer.stamp(); };
  if (is_current()) return place;

  std::error_code error;
  if (fs::exists(place, error) && !is_file(place / kHomeStamp) &&
      !(is_folder(place) && fs::is_empty(place, error))) {
    return failure(tr("{} already holds something else; name a new or empty folder",
                      "{} 中已有其他内容；请指定一个新目录或空目录", place.string()));
  }
  // It arrives whole, by a rename, since the jobs of a parallel build all ask at once.
  const Path partial = fmt::format("{}.{}.partial", place.native(), getpid());
  Result<> written = writer.write(partial);
  if (written && !is_current()) {
    if (is_file(place / kHomeStamp)) fs::remove_all(place, error);
    fs::rename(partial, place, error);
    if (!is_current()) written = cannot_write(place, error.value());
  }
  fs::remove_all(partial, error);
  if (!written) return std::unexpected(written.error());
  return place;
}

bool is_stand_in(const Path& nvcc) {
  const Path real = real_path(nvcc);
  return real.filename() == "warplab" || is_file(real.parent_path().parent_path() / kHomeStamp);
}

std::string describe_as_nvcc(const Path& home, const std::string& host_compiler,
                             unsigned architecture) {
  return fmt::format(R"(#$ _HERE_={0}/bin
#$ TOP={0}
#$ NVVMIR_LIBRARY_DIR={0}/nvvm/libdevice
#$ PATH={1}
#$ INCLUDES="-I{0}/include"
#$ SYSTEM_INCLUDES={2}
#$ LIBRARIES= "-L{0}/lib64"
#$ warplab-nvcc -arch compute_{3}
#$ {4} "-L{0}/lib64" -lcudadevrt -lcudart_static -lrt -lpthread -ldl
)",
                     home.native(), environment_variable("PATH"),
                     is_folder(home / "include/cccl")
                         ? fmt::format(R"("-isystem" "{}/include/cccl")", home.native())
                         : R"("")",
                     architecture, host_compiler);
}

}  // namespace warplab::toolchain
