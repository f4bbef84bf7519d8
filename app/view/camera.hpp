#pragma once

#include <glm/glm.hpp>

#include "engine/workspace/view.hpp"

namespace kinescope {

struct Sphere {
  glm::vec3 centre{0};
  float radius = 1;
  float half_height = 1;  ///< Of what it holds.

  bool operator==(const Sphere&) const = default;
};

/// Looks at a target from a turntable, with z up. Drags are in heights of the view, y downward.
struct Camera : Viewpoint {
  bool operator==(const Camera&) const = default;

  void orbit(glm::vec2 drag);
  /// Moves the target so that it follows the pointer.
  void pan(glm::vec2 drag);
  /// How far a point must move to follow the pointer.
  glm::vec3 shift_at(glm::vec3 point, glm::vec2 drag) const;
  void zoom(float wheel_steps);
  /// Fits the sphere in a view of that width over height.
  void frame(const Sphere& sphere, float aspect);

  glm::vec3 eye() const;
  /// In heights of the view.
  static float focal_length();
  glm::mat4 view() const;
  /// World to clip space, with a depth range that holds the scene and the ground around it.
  glm::mat4 view_projection(float aspect, const Sphere& scene) const;
};

}  // namespace kinescope
