#pragma once

#include "app/panels/export_dialog.hpp"
#include "app/workbench/designer.hpp"

namespace kinescope {

/// The move's poses, timing and joints, or the log that is being replayed.
void draw_trajectory_panel(Workbench& bench, Designer& designer, ExportDialog& exporter);

/// The choice of an SRDF group, if the robot has any.
void draw_group(Workbench& bench);

// Its parts, each in a file of its name.
/// The list of poses, how each is reached, and the buttons that change the list.
void draw_pose_list(Workbench& bench, Designer& designer);
/// Sliders for the start and for the selected pose.
void draw_joint_sliders(Workbench& bench, Designer& designer);

/// "Start", "Waypoint 1" or "Goal".
std::string pose_title(const Designer& designer, size_t pose);

/// "Grasp box" or "Release box".
std::string handover_title(const Handover& handover);

}  // namespace kinescope
