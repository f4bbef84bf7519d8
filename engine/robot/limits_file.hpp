#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

/// Replaces the robot's limits with those that a MoveIt joint_limits.yaml turns on.
void apply_limits_file(const std::filesystem::path& path, Robot& robot);

}  // namespace kinescope
