#pragma once

#include <implot.h>

#include "app/ui/widgets.hpp"

namespace kinescope::ui {

/// A plot with no frame, title, legend or menus. It fills the room that is left, unless it is given
/// a height. If this is true, end it with ImPlot::EndPlot.
bool begin_plot(const char* name, ImPlotFlags flags = 0, float height = -1);

/// Gives the current plot's x axis round times, few enough that their labels fit its width.
void set_up_time_ticks(Range time, float width);

/// The same for iterations, from 0 to `last`.
void set_up_count_ticks(double last, float width);

/// Draws the playhead on the current plot. True while it is dragged.
bool drag_playhead(double& time);

}  // namespace kinescope::ui
