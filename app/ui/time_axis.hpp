#pragma once

#include "app/ui/widgets.hpp"

namespace kinescope::ui {

/// Gives the current plot's x axis round times, few enough that their labels fit its width.
void set_up_time_ticks(Range time, float width);

/// Draws the playhead on the current plot. True while it is dragged.
bool drag_playhead(double& time);

}  // namespace kinescope::ui
