#pragma once

#include "app/ui/widgets.hpp"

namespace kinescope::ui {

/// Labels the current plot's x axis in seconds, as often as a plot of that width has room for.
void set_up_time_ticks(Range seconds, float width);

}  // namespace kinescope::ui
