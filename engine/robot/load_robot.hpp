#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/robot/robot.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

struct LoadOptions {
  bool floating = false;  ///< Free the base, even if neither the URDF nor the gallery does.
  bool visuals = true;    ///< Off skips the meshes, which take most of the time.
  /// Off skips the search for a home that is free of collisions, for a job that does not use it.
  bool settles_home = true;
  std::filesystem::path srdf{};    ///< Empty looks beside the robot.
  std::filesystem::path limits{};  ///< A MoveIt joint_limits.yaml.
  std::vector<std::filesystem::path> package_paths{};
  XacroArguments arguments{};
};

/// A xacro file needs an argument that has no default and was not given.
class MissingArgument : public Error {
 public:
  MissingArgument(const std::filesystem::path& file, std::string argument)
      : Error("{0}: it needs a value for '{1}'. Give one with --arg {1}=VALUE.", file.string(),
              argument),
        name(std::move(argument)) {}

  std::string name;
};

/// Loads a URDF, a xacro file or a gallery name. Throws Error, naming the file, place, cause and
/// cure.
Robot load_robot(const std::string& path_or_name, const LoadOptions& options = {});
/// The gallery's, even if a file has that name.
Robot load_gallery_robot(const std::string& name, const LoadOptions& options = {});

}  // namespace kinescope
