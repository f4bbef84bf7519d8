#pragma once

#include "engine/compute/problem.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// What a kernel needs of a workspace's robot, scene and field.
struct Surround {
  std::shared_ptr<const World> world;
  std::optional<Field> field;
};

/// Throws Error if the kernel reads the robot's shapes, and some are lacking.
Surround surround_for(const KernelEntry& entry, const Workspace& workspace);

/// Gives a problem those, or what its camera or lidar looks at. It may have to fit spheres.
void surround(Problem& problem, const Workspace& workspace);

}  // namespace kinescope
