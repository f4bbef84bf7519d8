#include "engine/io/folders.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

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

}  // namespace

fs::path home_folder() {
  if (fs::path home = from_environment("HOME"); !home.empty()) return home;
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? user->pw_dir : "/";
}

fs::path share_folder() {
  if (fs::path chosen = from_environment("KINESCOPE_SHARE_DIR"); !chosen.empty()) return chosen;
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/kinescope";
}

fs::path cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }
fs::path state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }

}  // namespace kinescope
