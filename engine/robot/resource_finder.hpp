#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/runtime/error.hpp"

namespace kinescope {

class NotFound : public Error {
 public:
  NotFound(const std::string& why, std::vector<std::filesystem::path> folders);

  std::string cause;  ///< `what` adds the places to it.
  std::vector<std::filesystem::path> places;
};

/// Turns the file names in a URDF into paths, with no ROS and no network.
class ResourceFinder {
 public:
  ResourceFinder(const std::filesystem::path& urdf,
                 std::vector<std::filesystem::path> package_paths);

  /// Takes package://, model://, file:// and plain paths. Throws NotFound, or another Error.
  std::filesystem::path find(std::string name) const;

 private:
  std::filesystem::path folder_;
  /// Folders that may be a package or hold one: the user's, the URDF's and its parents, and ROS's.
  std::vector<std::filesystem::path> roots_;
};

}  // namespace kinescope
