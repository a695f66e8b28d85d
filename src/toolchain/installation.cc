#include "toolchain/installation.h"

#include "support/environment.h"

namespace warplab::toolchain {

Path own_executable() {
#ifdef __wasm__
  return "/warplab/bin/warplab";
#else
  std::error_code reported_on_use;
  return std::filesystem::read_symlink("/proc/self/exe", reported_on_use);
#endif
}

Path installation_prefix() {
  const Path folder = own_executable().parent_path();
  const bool is_full_command = folder.native().ends_with("/lib/warplab");
  return is_full_command ? folder.parent_path().parent_path() : folder.parent_path();
}

Path library_folder() { return installation_prefix() / "lib/warplab"; }

Path full_command() { return library_folder() / "warplab"; }

Path include_folder() { return library_folder() / "include"; }

Path data_folder() { return installation_prefix() / "share/warplab"; }

Path user_data_folder() {
  const Path data = environment_variable("XDG_DATA_HOME");
  return (data.is_absolute() ? data : Path(environment_variable("HOME")) / ".local/share") /
         "warplab";
}

Path toolkit_folder() { return user_data_folder() / "toolkit"; }

}  // namespace warplab::toolchain
