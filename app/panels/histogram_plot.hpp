#pragma once

#include "app/ui/widgets.hpp"
#include "engine/studies/exhibit.hpp"

namespace kinescope {

/// Its channels' counts between its limits, in its own colours. Heights are square roots, so that a
/// background leaves the rest visible.
void draw_histogram(const Exhibit& exhibit, const ui::Area& area);

}  // namespace kinescope
