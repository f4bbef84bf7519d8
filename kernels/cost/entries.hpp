#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// Quadratic costs and log barriers, each with its gradient and its Hessian.
std::vector<KernelEntry> cost_entries();

}  // namespace kinescope
