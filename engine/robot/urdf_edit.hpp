#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

/// Throws Error if the file is the robot's own, or has no folder to go in.
void check_edited_urdf_path(const std::filesystem::path& path, const Robot& robot);

/// Writes the robot's URDF with the inertials, damping and friction of `tree`, and all its other
/// bytes as they are. A mesh or a texture that would not be found from there gets a path that is.
/// Returns notes.
std::vector<std::string> write_edited_urdf(const std::filesystem::path& path, const Robot& robot,
                                           const Tree& tree);

}  // namespace kinescope
