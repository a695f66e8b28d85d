#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "storage/cache.h"
#include "toolchain/compilers/flags.h"
#include "toolchain/compilers/target.h"
#include "toolchain/process/capture.h"

namespace warplab::toolchain {

enum class CompilerKind : std::uint8_t { Nvcc, Clang };

// What a compiler says about itself. Asking takes several processes, so the answers are cached.
struct CompilerFacts {
  CompilerKind kind = CompilerKind::Nvcc;
  Path executable;
  std::string version;
  // Ascending.
  std::vector<unsigned> architectures;
  // The programs behind `executable`. A change to one outdates all that was compiled.
  std::vector<Path> tools;
  // The CUDA headers that go with it, and with nvcc the toolkit's libraries.
  Path headers;
  Path libraries;
  // With clang: the plugin of src/passes, if there is one for its version.
  Path passes;

  unsigned major_version() const { return leading_number(version).value_or(0); }
  // The libcudart that its programs need.
  unsigned runtime_version() const { return kind == CompilerKind::Nvcc ? major_version() : 13; }
  // "nvcc 13.0.88"
  std::string title() const;
};

// One source file on its way to an object file. By-products are named after the object.
struct Unit {
  Path source;
  SourceKind kind = SourceKind::Cuda;
  Path object;

  Path by_product(const char* extension) const { return object.native() + extension; }
  // Lists what was included, in Make's syntax; some compilers write one for each side.
  std::vector<Path> dependency_files() const { return {by_product(".d"), by_product(".device.d")}; }
};

// What both compiling and linking need to know.
struct Recipe {
  CompilerFlags flags;
  Target target;
  Path headers;
  Path libraries;
  // Where the compilers run; empty for the current folder.
  Path folder;
  // For temporary files.
  Path scratch;
  // See BuildRequest.
  bool for_checking = false;
  bool device_only = false;
  // An answer to an exercise may not hand its work to cuBLAS.
  bool links_own_libraries = true;
  // With clang: the CUDA headers as prepare() has compiled them for each side, if it has.
  Path device_headers;
  Path host_headers;
};

// Turns a recipe into one compiler's commands.
class Compiler {
 public:
  explicit Compiler(CompilerFacts facts) : facts_(std::move(facts)) {}
  virtual ~Compiler() = default;

  const CompilerFacts& facts() const { return facts_; }

  // Optional work that makes the calls below quicker, kept in the cache for other programs too.
  virtual void prepare(std::span<const Unit> /*units*/, Recipe& /*recipe*/,
                       const Cache& /*cache*/) const {}
  // Passes that can run side by side. With finish(), they write `unit.object`, which is what the
  // flags' phase asks for: an object, PTX and so on.
  virtual std::vector<Invocation> compile(const Unit& unit, const Recipe& recipe) const = 0;
  // What is wrong after the passes although the compiler did not say so; usually nothing.
  virtual std::string review(const Unit& /*unit*/, const Recipe& /*recipe*/) const { return {}; }
  // The steps that join what the passes wrote. Ask for them once all have succeeded.
  virtual Result<Steps> finish(const Unit& /*unit*/, const Recipe& /*recipe*/) const { return {}; }
  // Writes a file that linking needs and that no step makes, and returns its path if there is one.
  virtual Result<Path> write_for_link(const Strings& /*inputs*/, const Recipe& /*recipe*/) const {
    return {};
  }
  // `inputs` are objects and libraries, and `written` is that file.
  virtual Invocation link(const Strings& inputs, const Path& written, const Path& output,
                          const Recipe& recipe) const = 0;

 protected:
  Invocation command(Strings arguments, const Recipe& recipe) const;

 private:
  CompilerFacts facts_;
};

// Adds `option` before each value.
void add_each(Strings& arguments, const std::string& option, const Strings& values);
// The static libraries that -l names, as far as the -L folders hold them.
std::vector<Path> archives_named_by(const CompilerFlags& flags);
// The user's -L and -l options, without the toolkit's libraries, then warplab's own.
Strings library_options(const Recipe& recipe, unsigned runtime_version);
// clang's part of nvcc's device link. Writes a C++ file into the recipe's scratch folder that
// embeds the PTX of every relocatable unit among `inputs` and the -l libraries, leaving out those
// that an earlier device link has taken. Returns its path, which is empty if no unit is left.
Result<Path> write_device_link(const Strings& inputs, const Recipe& recipe);

std::unique_ptr<Compiler> make_nvcc(CompilerFacts facts);
std::unique_ptr<Compiler> make_clang(CompilerFacts facts);
// `choice` is "nvcc", "clang" or a path. Empty prefers nvcc, since its PTX is what a GPU would get.
Result<std::unique_ptr<Compiler>> find_compiler(const std::string& choice, const Cache& cache);

}  // namespace warplab::toolchain
