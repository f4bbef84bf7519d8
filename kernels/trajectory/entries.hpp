#pragma once

#include "kernels/runtime/registry.hpp"
#include "kernels/trajectory/time_scaling.hpp"

namespace kinescope {

KernelEntry trajectory_entry(TimeScaling scaling);

}  // namespace kinescope
