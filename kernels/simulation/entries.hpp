#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

std::vector<KernelEntry> simulation_entries();

}  // namespace kinescope
