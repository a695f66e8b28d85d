#include "cli/output_file.h"

#include <cerrno>

#include "support/language.h"
#include "toolchain/elf_file.h"
#include "toolchain/sources/sources.h"

namespace warplab::cli {

Result<OutputFile> OutputFile::open(const std::string& name) {
  if (name == "-") return OutputFile(name, Stream(stdout, std::fflush));
  if (toolchain::is_source_name(name) || (is_file(name) && toolchain::read_elf(name))) {
    return failure(tr("not writing a report over {}, which looks like a program",
                      "{} 看起来是一个程序，不会用报告覆盖它", name));
  }
  Stream stream(std::fopen(name.c_str(), "we"), std::fclose);
  if (!stream) return cannot_write(name, errno);
  return OutputFile(name, std::move(stream));
}

void OutputFile::write(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream_.get());
}

Result<> OutputFile::close() {
  const Stream stream = std::move(stream_);
  if (std::fflush(stream.get()) != 0 || std::ferror(stream.get()) != 0)
    return cannot_write(name_, errno);
  return {};
}

Result<int> print_answer(std::string_view text, const std::string& json_file,
                         std::string_view json) {
  if (!json_file.empty()) {
    Result<OutputFile> file = OutputFile::open(json_file);
    if (!file) return std::unexpected(file.error());
    file->write(json);
    if (const Result<> closed = file->close(); !closed) return std::unexpected(closed.error());
  }
  if (json_file != "-") fmt::print("{}", text);
  return 0;
}

}  // namespace warplab::cli
