#pragma once

#include <glm/vec3.hpp>

#include <memory>
#include <vector>

namespace kinescope {

/// U = ½ attraction |p - goal|² + Σ ½ repulsion (1/d - 1/influence)², over the obstacles whose
/// distance d is under `influence`. Each solid of a world's obstacles is one, as is each point
/// here.
struct Field {
  glm::dvec3 goal{0.5, 0, 0.4};
  double attraction = 1;
  double repulsion = 0.001;
  double influence = 0.2;
  std::shared_ptr<const std::vector<glm::dvec3>> points{};

  bool operator==(const Field&) const = default;
};

}  // namespace kinescope
