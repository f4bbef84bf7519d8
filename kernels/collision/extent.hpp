#pragma once

#include <span>

#include "kernels/collision/world.hpp"

namespace kinescope {

/// A box whose sides lie along its frame's axes.
struct Extent {
  glm::dvec3 centre;
  glm::dvec3 half;
};

/// Of a primitive, without the radius of a sphere or a capsule.
glm::dvec3 core_half_sizes(const Solid& solid);

/// In the frame that the solids are placed in. There must be some. A plane counts as its origin.
Extent extent_of(std::span<const Solid> solids);

inline bool is_made_of_spheres(std::span<const Solid> solids) {
  return std::ranges::count(solids, Form::sphere, &Solid::form) == std::ssize(solids);
}

/// A small ball that holds them all. There must be some.
Ball ball_around(std::span<const Ball> balls);

}  // namespace kinescope
