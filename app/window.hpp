#pragma once

#include <glm/glm.hpp>

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Whether the environment names an X11 or Wayland display.
bool has_display();

/// Shows the interface in a window of about that many points, until the user closes it.
void run_window(Workbench& bench, glm::ivec2 size);

}  // namespace kinescope
