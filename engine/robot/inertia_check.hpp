#pragma once

#include "engine/robot/robot.hpp"

namespace kinescope {

/// Sets `has_inertia`, and warns of inertias that no body could have and of joints that move no
/// mass. It changes none of them.
void check_inertias(Robot& robot);

}  // namespace kinescope
