#pragma once

#include "app/workbench/tools.hpp"

namespace kinescope {

void draw_identification_panel(Workbench& bench, Tools& tools);
void draw_identification_plots(Workbench& bench, Identifier& identifier);
/// What has been applied, if anything, with a way back to the URDF's values.
void draw_identified_values(Workbench& bench);

}  // namespace kinescope
