#include "engine/io/files.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "engine/io/number_text.hpp"
#include "engine/io/size_limit.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/host_memory.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

namespace fs = std::filesystem;

void check_file_size(const fs::path& path, double most_bytes, std::string_view kind) {
  std::error_code absent;
  const double size = fs::file_size(path, absent);
  if (absent || size <= most_bytes) return;
  const double unit = most_bytes < 1e9 ? 1e6 : 1e9;
  throw Error("{0}: it is {1:.1f} {2}, and {3} may have {4:g} {2} at most. Make it smaller.",
              path.string(), size / unit, unit < 1e9 ? "MB" : "GB", kind, most_bytes / unit);
}

std::string read_file(const fs::path& path) { return read_file(path, 8e9, "a file"); }

std::string read_file(const fs::path& path, double most_bytes, std::string_view kind) {
  check_file_size(path, most_bytes, kind);
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw Error("{}: cannot read it: {}.", path.string(), error.message());
  check_host_room(size);
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw Error("{}: cannot read it: {}.", path.string(), std::strerror(errno));
  }
  return bytes;
}

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const profiler::Range range(profiler::Domain::work, "write a file");
  static std::atomic<int> serial;
  fs::path temporary;
  std::error_code ignored;
  try {
    // Through a symbolic link, it is the link's target that is replaced.
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    const fs::file_status earlier = fs::status(target);
    if (fs::exists(earlier) && !fs::is_regular_file(earlier)) throw Error("it is not a plain file");
    if (!fs::is_directory(target.parent_path())) throw Error("its folder does not exist");

    temporary = target.parent_path() / formatted(".kinescope-{}-{}.part", getpid(), serial++);
    write(temporary);
    if (fs::exists(earlier)) fs::permissions(temporary, earlier.permissions());
    fs::rename(temporary, target);
  } catch (const std::exception& error) {
    fs::remove(temporary, ignored);
    throw Error("{}: cannot write it: {}.", path.string(), error.what());
  }
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  replace_file(path, [&](const fs::path& temporary) {
    std::ofstream stream(temporary, std::ios::binary);
    if (stream) write(stream);
    stream.close();
    if (!stream) throw Error("{}", std::strerror(errno));
  });
}

void check_folder_of(const fs::path& path) {
  if (!fs::is_directory(fs::absolute(path).parent_path())) {
    throw Error("{}: cannot write it: its folder does not exist.", path.string());
  }
}

std::string extension_of(const fs::path& path) { return lowered(path.extension().string()); }

}  // namespace kinescope
