#include "engine/io/folders.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

namespace kinescope {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

fs::path xdg_folder(const char* variable, const char* under_home) {
  const fs::path chosen = from_environment(variable);
  return (chosen.is_absolute() ? chosen : home_folder() / under_home) / "kinescope";
}

/// The program in bin/ or the library in lib/, whichever holds this code. The loader's own name for
/// it may be a link, or relative to a folder that the process has left.
fs::path own_file() {
  const auto code = reinterpret_cast<std::uintptr_t>(&own_file);
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    const std::uintptr_t end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    if (code < end) return line.substr(line.find('/'));
  }
  return {};
}

}  // namespace

fs::path home_folder() {
  if (fs::path home = from_environment("HOME"); !home.empty()) return home;
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? user->pw_dir : "/";
}

fs::path share_folder() {
  if (fs::path chosen = from_environment("KINESCOPE_SHARE_DIR"); !chosen.empty()) return chosen;
  static const fs::path prefix = own_file().parent_path().parent_path();
  return prefix / "share/kinescope";
}

fs::path cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }
fs::path state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }

}  // namespace kinescope
