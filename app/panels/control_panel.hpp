#pragma once

#include "app/panels/pen.hpp"
#include "app/workbench/tools.hpp"

namespace kinescope {

void draw_control_panel(Workbench& bench, Tools& tools);
void draw_control_plots(Workbench& bench, Optimiser& optimiser);
void draw_control_marks(const Optimiser& optimiser, const Projection& projection);

}  // namespace kinescope
