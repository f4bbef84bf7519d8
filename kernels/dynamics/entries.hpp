#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

std::vector<KernelEntry> dynamics_entries();

}  // namespace kinescope
