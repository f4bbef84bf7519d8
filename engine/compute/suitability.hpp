#pragma once

#include "engine/robot/robot.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// Throws Error if the kernel needs joints or masses that the robot lacks.
void check_suitability(const KernelEntry& entry, const Robot& robot);

/// Whether a wrench changes the kernel's results, so that it can have one as an input.
bool takes_wrench(const KernelEntry& entry, const Tree& tree);

}  // namespace kinescope
