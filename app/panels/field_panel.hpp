#pragma once

#include "app/workbench/tools.hpp"

namespace kinescope {

/// The field's goal and gains, what is shown of it, and its pull on each joint.
void draw_field_panel(Workbench& bench, Tools& tools);

}  // namespace kinescope
