#pragma once

#include <glm/vec3.hpp>

namespace kinescope {

/// What the surroundings exert on the tool: at its origin, in world axes.
struct ToolWrench {
  glm::dvec3 force{0};
  glm::dvec3 moment{0};

  bool operator==(const ToolWrench&) const = default;
  bool acts() const { return *this != ToolWrench{}; }
};

}  // namespace kinescope
