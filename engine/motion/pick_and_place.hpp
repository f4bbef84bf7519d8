#pragma once

#include "engine/motion/workspace.hpp"

// Each gives poses for `insert_poses` to put after `pose`, and throws Error with what stood in the
// way. They compile and plan on the CPU, so they are work for a worker.
namespace kinescope {

/// To a place off the object, around what is in the way; then open, in on a line, close and grasp,
/// and back out. The tool comes along one of the object's axes, the nearest to how it points now
/// that will do.
std::vector<Waypoint> poses_to_pick(const Workspace& workspace, size_t pose,
                                    const std::string& object);

/// Takes what is held over the middle of `support`, if there is one; then down on a line until that
/// rests on something, release and open, and back out.
std::vector<Waypoint> poses_to_place(const Workspace& workspace, size_t pose,
                                     const std::optional<std::string>& support);

}  // namespace kinescope
