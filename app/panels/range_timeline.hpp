#pragma once

#include <span>

#include "app/ui/widgets.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

ImVec4 colour_of(profiler::Domain domain);

/// A row for each lane and depth. The wheel and dragging change `view`, which is in seconds.
/// Returns the event that was clicked.
const profiler::Event* draw_range_timeline(std::span<const profiler::Event> events, ui::Range& view,
                                           float height);

}  // namespace kinescope
