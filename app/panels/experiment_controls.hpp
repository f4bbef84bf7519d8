#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// The kernel, its size and its maths, which the Kernels and Tuner tabs share.
void draw_problem_controls(Workbench& bench);

/// The kernel's knobs, and what the 3D view makes of them.
void draw_launch_controls(Workbench& bench, const std::optional<Reading>& reading);

/// "Block x" for block_x.
const char* knob_title(const std::string& name);
const char* knob_help(const std::string& name);

/// Nothing, if nothing held the GPU's clocks down.
void draw_throttling(const std::string& cause);

}  // namespace kinescope
