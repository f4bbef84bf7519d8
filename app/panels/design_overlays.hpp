#pragma once

#include "app/panels/pen.hpp"
#include "app/workbench/designer.hpp"

// What the Trajectory tab adds over the 3D view.
namespace kinescope {

/// The pose whose mark is under the mouse.
std::optional<size_t> pose_under_mouse(Designer& designer, const Projection& projection);

/// A mark at each pose, and one where a Cartesian line cannot be followed.
void draw_pose_marks(const Workbench& bench, Designer& designer, const Projection& projection);

/// The palette's ramp, between the amounts at its ends.
void draw_legend(const char* name, const Series::Extremes& range, std::string_view unit);

/// The switches for the gizmo, the fan and the cloud, with their legends.
void draw_design_bar(const Workbench& bench, Designer& designer, const ui::Area& view);

/// So many rows of controls, over the view's lower left corner.
void draw_view_bar(const char* name, const ui::Area& view, int rows,
                   const std::function<void()>& draw);

}  // namespace kinescope
