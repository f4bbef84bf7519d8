#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

/// Whether a real body could have it about its centre of mass, but for a file's rounding.
bool is_possible(const glm::dmat3& inertia);

/// Sets `has_inertia`, and warns of inertias that no body could have and of joints that move no
/// mass. It changes none of them.
void check_inertias(Robot& robot);

}  // namespace kinescope
