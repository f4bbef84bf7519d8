#pragma once

#include "app/ui/widgets.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

class Navigator;

/// A move's violations, in red, and its notes: at `most` so many of each.
void draw_remarks(const TimedMove& timed, size_t most = 3);

/// What floats over the 3D view: the robot's name and its move's remarks, and the messages.
void draw_notices(Workbench& bench, const Navigator& navigator, const ui::Area& view);

}  // namespace kinescope
