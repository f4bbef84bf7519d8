#pragma once

#include <span>

#include "kernels/collision/world.hpp"

namespace kinescope {

/// Gives each part balls that hold every point of its solids, inside too. A part of spheres keeps
/// its own. The others share up to `count`, with at least one each, so that they reach about
/// equally far beyond their solids. No part may have a plane.
void fit_spheres(std::span<Part> parts, int count);

}  // namespace kinescope
