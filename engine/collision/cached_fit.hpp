#pragma once

#include <span>

#include "kernels/collision/world.hpp"

namespace kinescope {

/// `fit_spheres`, by way of the user's cache folder.
void fit_or_recall_spheres(std::span<Part> parts, int count);

}  // namespace kinescope
