#pragma once

#include "engine/robot/robot.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// Throws Error if the kernel needs joints or masses that the robot lacks.
void check_suitability(const KernelEntry& entry, const Robot& robot);

}  // namespace kinescope
