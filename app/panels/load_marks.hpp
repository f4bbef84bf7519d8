#pragma once

#include "app/panels/pen.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// The payload and the force on the tool, over the 3D view.
void draw_load_marks(Workbench& bench, const Projection& projection);

}  // namespace kinescope
