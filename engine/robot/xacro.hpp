#pragma once

#include "engine/io/xml.hpp"
#include "engine/robot/load_robot.hpp"

namespace kinescope {

struct Expansion {
  std::string urdf;
  std::vector<std::filesystem::path> files;  ///< Its includes, and the YAML that it loads.
  std::set<std::string> arguments;           ///< Those that it declares or uses.
};

/// By its name or its keywords. Most URDFs that declare xacro's namespace are only its output.
bool is_xacro(const XmlFile& file);

/// Old versions of xacro passed on the calls of macros that they did not know.
std::vector<ModelProblem> stray_macros(const XmlFile& urdf);

/// Runs the xacro package, with no shell and no ROS. Throws MissingArgument, or another Error.
Expansion expand_xacro(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace kinescope
