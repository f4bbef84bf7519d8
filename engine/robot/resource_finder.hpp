#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kinescope {

/// Turns the file names in a URDF into paths, with no ROS and no network.
class ResourceFinder {
 public:
  ResourceFinder(const std::filesystem::path& urdf,
                 std::vector<std::filesystem::path> package_paths);

  /// Takes package://, model://, file:// and plain paths. Throws Error with the places tried.
  std::filesystem::path find(std::string name) const;

 private:
  std::filesystem::path folder_;
  /// Folders that may be a package or hold one: the user's, the URDF's and its parents, and ROS's.
  std::vector<std::filesystem::path> roots_;
};

}  // namespace kinescope
