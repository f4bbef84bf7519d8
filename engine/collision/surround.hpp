#pragma once

#include "engine/compute/problem.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// What a kernel needs of a workspace's tool, limits, scene and field. `tree` is the workspace's.
/// Throws Error if the kernel reads the robot's shapes, and some are lacking.
Subject subject_of(const KernelEntry& entry, const Workspace& workspace, const Tree& tree,
                   unsigned seed = 0);

/// Gives a problem its world and field, or what its camera or lidar looks at. It may have to fit
/// spheres.
void surround(Problem& problem, const Workspace& workspace);

}  // namespace kinescope
