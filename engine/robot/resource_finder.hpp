#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "kernels/runtime/error.hpp"

namespace kinescope {

class NotFound : public Error {
 public:
  NotFound(const std::string& why, std::vector<std::filesystem::path> folders);

  std::string cause;  ///< `what` adds the places and the cure.
  std::vector<std::filesystem::path> places;
};

/// Turns the file names in a URDF or a mesh into paths, with no ROS and no network.
class ResourceFinder {
 public:
  ResourceFinder(const std::filesystem::path& file,
                 std::vector<std::filesystem::path> package_paths);

  /// Takes package://, model://, file://, $(find) and plain paths. A name that ends in a slash is
  /// a folder's. Throws NotFound, or Error if the name can be no local file's.
  std::filesystem::path find(std::string name) const;

 private:
  using Paths = std::vector<std::filesystem::path>;

  Paths roots() const;
  /// In the folders that only their package.xml, or a look further down, can tell.
  std::filesystem::path search(const std::string& package,
                               const std::filesystem::path& inside) const;
  std::filesystem::path find_in_package(const std::filesystem::path& whole) const;
  std::filesystem::path find_plain(const std::filesystem::path& path) const;
  std::filesystem::path find_in_given(const std::filesystem::path& path) const;

  Paths given_;
  Paths parents_;  ///< The file's folder, and those above it.
  Paths ros_;
  mutable std::once_flag has_searched_;
  mutable std::map<std::string, Paths> nested_packages_;
  mutable std::map<std::string, Paths> mesh_folders_;
};

}  // namespace kinescope
