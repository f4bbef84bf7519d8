#include "kernels/runtime/host_memory.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

/// The first in a file, or the one after a word.
double number_in(const fs::path& path, std::string_view key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double number = 0;
  return file >> number ? number : otherwise;
}

double control_group_room() {
  std::ifstream groups("/proc/self/cgroup");
  std::string line;
  while (std::getline(groups, line) && !line.starts_with("0::")) {
  }
  double room = HUGE_VAL;
  for (fs::path group = groups ? line.substr(3) : "/";; group = group.parent_path()) {
    const fs::path folder = "/sys/fs/cgroup" / group.relative_path();
    room = std::min(room, number_in(folder / "memory.max", "", HUGE_VAL) -
                              number_in(folder / "memory.stat", "anon", 0));
    if (!group.has_relative_path()) return room;
  }
}

}  // namespace

double host_room() {
  return 0.9 * std::min(1024 * number_in("/proc/meminfo", "MemAvailable:", HUGE_VAL),
                        control_group_room());
}

void check_host_room(double bytes) {
  constexpr double worth_asking = 1 << 28;
  if (bytes < worth_asking) return;
  if (const double room = host_room(); bytes > room) {
    throw Error("That needs {:.1f} GB of memory, and {:.1f} GB is free. Split the job.",
                bytes / 1e9, room / 1e9);
  }
}

}  // namespace kinescope
