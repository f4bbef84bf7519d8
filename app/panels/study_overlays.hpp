#pragma once

#include "app/panels/pen.hpp"
#include "app/workbench/tools.hpp"

// What the Collision and Field tabs mark over the 3D view.
namespace kinescope {

/// The segment between the nearest two parts, with its length.
void draw_nearest_points(const Inspector& inspector, const Projection& projection);

/// The goal, the local minima, and a sample of the field's own point obstacles.
void draw_field_marks(const Workbench& bench, const FieldExplorer& field,
                      const Projection& projection);

}  // namespace kinescope
