#pragma once

#include "engine/robot/limits.hpp"
#include "kernels/reach/reaching.hpp"

namespace kinescope {

struct Workspace;

/// `joints` are the links that may move.
Reaching reaching_of(const std::vector<Limits>& limits, std::vector<int> joints);
/// With the workspace's limits and group.
Reaching reaching_of(const Workspace& workspace, unsigned seed = 0);

}  // namespace kinescope
