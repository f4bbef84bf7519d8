#pragma once

#include "engine/motion/workspace.hpp"

// Poses are counted as `poses_of` lists them.
namespace kinescope {

/// The links of the hinges and sliders that lie beyond the tool's last joint, and have stops.
std::vector<int> gripper_joints(const Workspace& workspace);

/// What the tool's gripper holds once the robot has reached a pose.
std::optional<std::string> held_at(const Workspace& workspace, size_t pose);
/// The scene by then.
Scene scene_at(const Workspace& workspace, size_t pose);

/// Stops at a pose, and adds those after it. Later poses keep their last grip, up to the next that
/// changes it. Returns the pose to go on from. Throws Error if the move has no room for them.
size_t insert_poses(Workspace& workspace, size_t pose, std::vector<Waypoint> added);

/// Inserts a move of the gripper alone. It opens if it holds something, which it then releases, or
/// if it is nearer to shut. Otherwise it closes, and grasps the first object that it meets.
size_t add_gripper_move(Workspace& workspace, size_t pose);

}  // namespace kinescope
