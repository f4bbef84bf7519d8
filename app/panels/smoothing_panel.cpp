#include "app/panels/smoothing_panel.hpp"

namespace kinescope {

void draw_smoothing_panel(Workbench&, Tools&) {}
void draw_smoothing_plots(Workbench&, Smoother&) {}
void draw_smoothing_marks(const Smoother&, const Projection&) {}

}  // namespace kinescope
