#pragma once

#include "app/panels/pen.hpp"
#include "app/workbench/simulator.hpp"

namespace kinescope {

/// Marks a simulated robot's masses, axes, torques and pull over the 3D view.
void draw_overlays(const Simulator& simulator, const Projection& projection, bool has_trail);

}  // namespace kinescope
