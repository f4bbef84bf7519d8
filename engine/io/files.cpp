#include "engine/io/files.hpp"

#include <fcntl.h>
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

namespace {

/// A file that has no name in its folder until it is whole, so that a kill leaves nothing there.
/// File systems such as NFS have no such files, and there it has a hidden name from the start.
class Draft {
 public:
  explicit Draft(const fs::path& folder)
      : name_(folder / formatted(".kinescope-{}-{}.part", getpid(), serial++)),
        file_(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)) {
    if (file_ < 0 && !std::ofstream(name_)) throw Error("{}", std::strerror(errno));
  }
  ~Draft() {
    unlink(name_.c_str());
    if (file_ >= 0) close(file_);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  /// Child processes can open it too.
  fs::path path() const {
    return file_ < 0 ? name_ : fs::canonical("/proc/self/fd") / std::to_string(file_);
  }

  void put_in_place_of(const fs::path& target) const {
    if (file_ >= 0) {
      fs::remove(name_);  // A link replaces nothing, and a killed process may have had our number.
      if (linkat(AT_FDCWD, path().c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) != 0)
        throw Error("{}", std::strerror(errno));
    }
    fs::rename(name_, target);
  }

 private:
  static inline std::atomic<int> serial;
  fs::path name_;
  int file_;
};

}  // namespace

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
  try {
    // Through a symbolic link, it is the link's target that is replaced.
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    const fs::file_status earlier = fs::status(target);
    if (fs::exists(earlier) && !fs::is_regular_file(earlier)) throw Error("it is not a plain file");
    if (!fs::is_directory(target.parent_path())) throw Error("its folder does not exist");

    const Draft draft(target.parent_path());
    write(draft.path());
    if (fs::exists(earlier)) fs::permissions(draft.path(), earlier.permissions());
    draft.put_in_place_of(target);
  } catch (const std::exception& error) {
    throw Error("{}: cannot write it: {}.", path.string(), error.what());
  }
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  replace_file(path, [&](const fs::path& temporary) {
    // With `in` it is not truncated, after which ext4 would make closing it wait for the disk.
    std::ofstream stream(temporary, std::ios::binary | std::ios::in);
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
