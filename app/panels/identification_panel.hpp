#pragma once

#include "app/workbench/tools.hpp"

namespace kinescope {

void draw_identification_panel(Workbench& bench, Tools& tools);
void draw_identification_plots(Workbench& bench, Identifier& identifier);

}  // namespace kinescope
