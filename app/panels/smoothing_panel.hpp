#pragma once

#include "app/panels/pen.hpp"
#include "app/workbench/tools.hpp"

namespace kinescope {

void draw_smoothing_panel(Workbench& bench, Tools& tools);
void draw_smoothing_plots(Workbench& bench, Smoother& smoother);
void draw_smoothing_marks(const Smoother& smoother, const Projection& projection);

}  // namespace kinescope
