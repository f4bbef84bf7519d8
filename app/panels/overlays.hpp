#pragma once

#include "app/ui/widgets.hpp"
#include "app/workbench/simulator.hpp"

namespace kinescope {

/// How the 3D view shows the world.
struct Projection {
  glm::mat4 view_projection;
  ui::Area view;
  float robot_size = 1;  ///< In metres, for sizing marks.
};

/// Marks a simulated robot's masses, axes, torques and pull over the 3D view.
void draw_overlays(const Simulator& simulator, const Projection& projection, bool has_trail);

}  // namespace kinescope
