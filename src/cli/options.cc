#include "cli/options.h"

#include <charconv>

#include "cli/suggestion.h"
#include "support/language.h"

namespace warplab::cli {

Option switch_option(std::string name, std::string help, bool& into) {
  return {std::move(name), "", std::move(help), [&into](const std::string&) -> Result<> {
            into = true;
            return {};
          }};
}

Option text_option(std::string name, std::string value_name, std::string help, std::string& into) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&into](const std::string& value) -> Result<> {
            into = value;
            return {};
          }};
}

Option list_option(std::string name, std::string value_name, std::string help, Strings& into) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&into](const std::string& value) -> Result<> {
            into.push_back(value);
            return {};
          }};
}

Option count_option(std::string name, std::string help, u32& into, u32 least, u32 most) {
  return {std::move(name), "N", std::move(help), [=, &into](const std::string& value) -> Result<> {
            const char* end = value.data() + value.size();
            const std::from_chars_result parsed = std::from_chars(value.data(), end, into);
            if (parsed.ec == std::errc() && parsed.ptr == end && into >= least && into <= most) {
              return {};
            }
            return failure(tr("expected a whole number from {} to {}", "应为 {} 到 {} 之间的整数",
                              least, most));
          }};
}

Option gpu_option(std::string& into) {
  return text_option("--gpu", "NAME",
                     tr("the card to simulate (default h100; see `warplab gpus`)",
                        "要模拟的显卡（默认 h100；见 `warplab gpus`）"),
                     into);
}

Option compiler_option(std::string& into) {
  return text_option("--compiler", "nvcc|clang|PATH",
                     tr("the CUDA compiler (default: nvcc if installed, else clang)",
                        "CUDA 编译器（默认：装有 nvcc 就用它，否则用 clang）"),
                     into);
}

Option json_option(std::string& into) {
  return text_option(
      "--json", "FILE",
      tr("write the result as JSON; - is standard output", "把结果写成 JSON；- 表示标准输出"),
      into);
}

Result<const gpu::Gpu*> card_named(const std::string& name) {
  Result<const gpu::Gpu*> found = gpu::find_gpu(name);
  if (found) return found;
  Strings names;
  for (const gpu::Gpu& card : gpu::catalogue()) names.emplace_back(card.name);
  return failure(with_suggestion(found.error().message, name, names));
}

Result<Tools> find_tools(const std::string& choice) {
  const Result<Cache> cache = Cache::open();
  if (!cache) return std::unexpected(cache.error());
  auto compiler = toolchain::find_compiler(choice, *cache);
  if (!compiler) return std::unexpected(compiler.error());
  return Tools{*cache, std::move(*compiler)};
}

}  // namespace warplab::cli
