#pragma once

#include "engine/compute/compute_options.hpp"
#include "engine/motion/workspace.hpp"

namespace kinescope {

/// A noisy log in which every hinge and slider swings at its own changing pace. The robot in it has
/// friction, and differs from the workspace's by a payload or else in every link. Its note says so,
/// and it has no path. The motion keeps position and velocity limits, and may collide.
Log example_log(const Workspace& workspace, bool with_payload, unsigned seed,
                const ComputeOptions& compute);

}  // namespace kinescope
