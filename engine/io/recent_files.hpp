#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kinescope {

/// What the user opened last, newest first, kept in a text file with one path or name a line.
class RecentFiles {
 public:
  /// An empty path keeps nothing between runs.
  explicit RecentFiles(std::filesystem::path store);

  const std::vector<std::string>& entries() const { return entries_; }
  /// A store that cannot be written costs only the list, so that is not an error.
  void add(const std::string& entry);

 private:
  void reload();

  std::filesystem::path store_;
  std::vector<std::string> entries_;
};

}  // namespace kinescope
