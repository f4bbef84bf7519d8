#pragma once

#include "kernels/runtime/registry.hpp"

namespace kinescope {

std::vector<KernelEntry> vector_entries();

/// The one kernel that is asked for a precision of output, not of input.
inline constexpr std::string_view cast_kernel = "cast";

}  // namespace kinescope
