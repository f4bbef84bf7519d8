#pragma once

#include "engine/motion/workspace.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// The robot at home in its scene, from the workspace's first sensor of that kind, or else from a
/// preset that is aimed at it.
std::shared_ptr<const rays::Sight> sight_of(const Workspace& workspace, bool is_lidar);

}  // namespace kinescope
