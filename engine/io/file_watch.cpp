#include "engine/io/file_watch.hpp"

#include <sys/stat.h>

#include <utility>

namespace kinescope {

namespace fs = std::filesystem;

FileWatch::FileWatch(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

FileWatch::Stamp FileWatch::stamp_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

void FileWatch::add(const std::set<fs::path>& paths) {
  const std::scoped_lock lock(mutex_);
  for (const fs::path& path : paths) stamps_.try_emplace(path, stamp_of(path));
}

void FileWatch::clear() {
  const std::scoped_lock lock(mutex_);
  stamps_.clear();
  has_change_ = is_settling_ = false;
}

void FileWatch::run(const std::stop_token& stop) {
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex_);
  while (!sleeper.wait_for(lock, stop, std::chrono::milliseconds(200),
                           [&] { return stop.stop_requested(); })) {
    bool has_moved = false;
    for (auto& [path, stamp] : stamps_) {
      const Stamp now = stamp_of(path);
      has_moved |= std::exchange(stamp, now) != now;
    }
    if (!std::exchange(is_settling_, has_moved) || has_moved) continue;
    has_change_ = true;
    if (wake_) wake_();
  }
}

}  // namespace kinescope
