#include "toolchain/python.h"

#include <algorithm>
#include <array>

#include "support/environment.h"
#include "support/language.h"
#include "toolchain/installation.h"
#include "toolchain/process/capture.h"

namespace warplab::toolchain {

bool is_python_command(const std::string& word) {
  constexpr std::array kCommands{"python", "pytest", "py.test", "ipython", "jupyter", "pip"};
  const std::string file = Path(word).filename();
  const std::string name = file.substr(0, file.find_last_not_of("0123456789.") + 1);
  return std::ranges::count(kCommands, name) != 0;
}

std::optional<Path> find_python() {
  for (const Path folder : split(environment_variable("PATH"), ":")) {
    for (const char* name : {"python", "python3"}) {
      if (is_executable(folder / name)) return folder / name;
    }
  }
  return std::nullopt;
}

Result<std::vector<PythonPart>> examine_python(const Path& python) {
  Invocation invocation{.arguments = {python, "-m", "warplab_python.doctor"},
                        .environment = {{"WARPLAB_LANG", tr("en", "zh")}}};
  prepare_for_python(invocation);
  const Result<Outcome> outcome = run_tool(invocation);
  if (!outcome) return std::unexpected(outcome.error());
  const Strings lines = split(outcome->output, "\n");
  if (!outcome->succeeded) {
    return failure(tr("{} cannot be used (it must be Python 3.10 or later): {}",
                      "无法使用 {}（需要 Python 3.10 或更新版本）：{}", python.string(),
                      lines.empty() ? "" : lines.back()));
  }
  std::vector<PythonPart> parts;
  for (const std::string& line : lines) {
    const Strings fields = split(line, "\t");
    if (fields.size() == 3) parts.push_back({fields[0] == "1", fields[1], fields[2]});
  }
  return parts;
}

void prepare_for_python(Invocation& invocation) {
  const std::string others = environment_variable("PYTHONPATH");
  invocation.environment["PYTHONPATH"] =
      (data_folder() / "python").native() + (others.empty() ? "" : ':' + others);
  invocation.environment["WARPLAB_PREFIX"] = installation_prefix();
}

}  // namespace warplab::toolchain
