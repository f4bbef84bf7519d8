#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

/// Replaces the URDF's limits with those that a MoveIt joint_limits.yaml turns on. An earlier
/// file's are forgotten.
void apply_limits_file(const std::filesystem::path& path, Robot& robot);

}  // namespace kinescope
