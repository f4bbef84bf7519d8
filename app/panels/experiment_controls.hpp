#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// The kernel, its size and its maths, which the Kernels and Tuner tabs share.
void draw_problem_controls(Workbench& bench);

/// The kernel's knobs, and what the scene makes of them.
void draw_launch_controls(Workbench& bench, const std::optional<Reading>& reading);

}  // namespace kinescope
