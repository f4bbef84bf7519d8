#include "app/panels/identification_panel.hpp"

namespace kinescope {

void draw_identification_panel(Workbench&, Tools&) {}
void draw_identification_plots(Workbench&, Identifier&) {}

}  // namespace kinescope
