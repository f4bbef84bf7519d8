#pragma once

#include "app/panels/export_dialog.hpp"
#include "app/view/shared_buffer.hpp"

// The panels that keep no state of their own. Each is in a file of its name.
namespace kinescope {

class HeaderDialog;

/// Every joint's limits, to edit.
void draw_limits_panel(Workbench& bench);
/// The simulation's drive, world, ensemble and overlays.
void draw_dynamics_panel(Workbench& bench, ExportDialog& exporter, size_t robots_drawn);
/// The robot's facts, warnings and link tree.
void draw_robot_panel(Workbench& bench);
/// One kernel's settings, its measurements, and its place on the roofline.
void draw_kernels_panel(Workbench& bench, HeaderDialog& header);
/// With an objection, it says that and cannot be played.
void draw_timeline(Workbench& bench, std::string_view objection);
void draw_status_bar(const Workbench& bench, DrawPath path, double frame_seconds);

}  // namespace kinescope
