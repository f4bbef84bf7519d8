#pragma once

#include "engine/motion/motion_kernels.hpp"
#include "engine/motion/pace.hpp"

namespace kinescope {

/// The pace that ends soonest within velocity, acceleration and torque limits, at the points of a
/// fine grid. A torque limit that gravity alone breaks is left out. The kernels must be the CPU's.
Pace fastest_pace(const Path& path, const std::vector<Limits>& limits, MotionKernels& kernels);

}  // namespace kinescope
