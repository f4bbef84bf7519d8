#include "app/panels/control_panel.hpp"

namespace kinescope {

void draw_control_panel(Workbench&, Tools&) {}
void draw_control_plots(Workbench&, Optimiser&) {}
void draw_control_marks(const Optimiser&, const Projection&) {}

}  // namespace kinescope
