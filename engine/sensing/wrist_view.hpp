#pragma once

#include <span>

#include "engine/robot/robot.hpp"

namespace kinescope {

/// In a tool's frame, a place for a camera: just outside the gripper's meshes and behind its tip,
/// looking along the tool's approach axis. `link_poses` are as `link_poses_at` gives them.
Placement wrist_view(const Robot& robot, int tool, std::span<const double> link_poses);

}  // namespace kinescope
