#pragma once

#include "app/panels/pen.hpp"
#include "app/workbench/workbench.hpp"

// What sensors add over the 3D view.
namespace kinescope {

/// The sensor whose mark is under the mouse.
std::optional<size_t> sensor_under_mouse(Workbench& bench, const Projection& projection);

/// Each one's mark and name, with a camera's frustum or a lidar's fan.
void draw_sensor_marks(Workbench& bench, const Projection& projection);

}  // namespace kinescope
