#pragma once

#include "app/workbench/lab.hpp"

namespace kinescope {

/// The share of whichever ceiling, memory's or arithmetic's, a measured reading is nearer to.
std::string ceiling_text(const Reading& reading, const Ceilings& ceilings);

void draw_roofline(const Reading& reading, const std::optional<Reading>& pinned,
                   const Ceilings& ceilings);

}  // namespace kinescope
