#pragma once

#include "engine/motion/workspace.hpp"

namespace kinescope {

/// The links of the hinges and sliders that lie beyond the tool's last joint, and have stops.
std::vector<int> gripper_joints(const Workspace& workspace);

/// Stops at a pose, and adds one after it at which each of those joints is at its further stop.
/// Later poses keep the new grip, up to the next that changes it.
void add_gripper_move(Workspace& workspace, size_t pose);

}  // namespace kinescope
