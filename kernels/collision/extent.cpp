#include "kernels/collision/extent.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>

#include "kernels/collision/mesh.hpp"

namespace kinescope {

glm::dvec3 core_half_sizes(const Solid& solid) {
  const double across = solid.form == Form::cylinder ? solid.radius : 0;
  return solid.form == Form::box ? solid.size / 2.0 : glm::dvec3(across, across, solid.length / 2);
}

Extent extent_of(std::span<const Solid> solids) {
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (const Solid& solid : solids) {
    Extent own{{}, core_half_sizes(solid)};
    if (solid.mesh) {
      const MeshNode& root = solid.mesh->nodes().front();
      own = {solid.scale * glm::dvec3(root.centre), solid.scale * glm::dvec3(root.half)};
    }
    glm::dvec3 half(solid.form == Form::cylinder ? 0 : solid.radius);
    for (const int k : {0, 1, 2}) half += own.half[k] * glm::abs(solid.placement.rotation[k]);
    low = glm::min(low, solid.placement * own.centre - half);
    high = glm::max(high, solid.placement * own.centre + half);
  }
  return {(low + high) / 2.0, (high - low) / 2.0};
}

/// Ever shorter steps toward the furthest, as Bădoiu and Clarkson do.
Ball ball_around(std::span<const Ball> balls) {
  Ball best{{}, HUGE_VAL};
  glm::dvec3 centre = balls.front().centre;
  for (int step = 2; step < 40; ++step) {
    Ball furthest{centre, 0};
    for (const Ball& ball : balls) {
      const double reach = glm::distance(centre, ball.centre) + ball.radius;
      if (reach > furthest.radius) furthest = {ball.centre, reach};
    }
    if (furthest.radius < best.radius) best = {centre, furthest.radius};
    centre += (furthest.centre - centre) / static_cast<double>(step);
  }
  return best;
}

}  // namespace kinescope
