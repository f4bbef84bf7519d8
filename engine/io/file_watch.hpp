#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace kinescope {

/// Notices changes to files. It looks at them a few times a second, which unlike inotify works on
/// network disks, through links, and when an editor replaces a file or its folder.
class FileWatch {
 public:
  /// `wake` is called on another thread when there is a change to take.
  explicit FileWatch(std::function<void()> wake);

  /// From how they are now, unless they are watched already. They need not exist.
  void add(const std::set<std::filesystem::path>& paths);
  void clear();

  /// Whether any has changed since the last call, and all have then kept still for a moment.
  bool take_change() { return has_change_.exchange(false); }

 private:
  using Stamp = std::array<std::int64_t, 4>;

  static Stamp stamp_of(const std::filesystem::path& path);
  void run(const std::stop_token& stop);

  std::function<void()> wake_;
  std::mutex mutex_;
  std::map<std::filesystem::path, Stamp> stamps_;
  bool is_settling_ = false;
  std::atomic<bool> has_change_ = false;
  std::jthread thread_;
};

}  // namespace kinescope
