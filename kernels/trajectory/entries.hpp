#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

std::vector<KernelEntry> trajectory_entries();

}  // namespace kinescope
