#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

inline constexpr size_t most_field_points = 10'000'000;

std::vector<KernelEntry> field_entries();

}  // namespace kinescope
