#pragma once

#include <glm/matrix.hpp>

#include "kernels/dynamics/algebra.hpp"
#include "kernels/dynamics/tree.hpp"

// The plain numbers of what an algorithm gives for a constant model and state.
namespace kinescope::dynamics {

inline glm::dvec3 constant_of(const Vec3& v) {
  return {v.x.constant(), v.y.constant(), v.z.constant()};
}

inline Placement constant_of(const Transform& transform) {
  const auto& [x, y, z] = transform.rotation;
  return {glm::transpose(glm::dmat3(constant_of(x), constant_of(y), constant_of(z))),
          constant_of(transform.translation)};
}

}  // namespace kinescope::dynamics
