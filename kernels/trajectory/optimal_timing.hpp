#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// The subject's item shape is a path's points, and the rows of limits at each.
KernelEntry optimal_timing_entry();

}  // namespace kinescope
