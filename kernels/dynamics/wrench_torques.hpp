#pragma once

#include "kernels/dynamics/tool_wrench.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// From `q`, the `tau` that holds against one wrench at the subject's frame.
KernelEntry wrench_torques_entry();

/// For that kernel's set_parameters. It must have been prepared with live ones.
std::vector<double> wrench_parameters(const Tree& tree, const ToolWrench& wrench);

}  // namespace kinescope
