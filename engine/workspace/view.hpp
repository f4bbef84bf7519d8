#pragma once

#include <glm/vec3.hpp>

#include <optional>

namespace kinescope {

/// A place on a turntable around a target, with z up.
struct Viewpoint {
  glm::vec3 target{0};
  float distance = 2;
  float azimuth = -0.6F;
  float elevation = 0.33F;

  bool operator==(const Viewpoint&) const = default;
};

/// How the user looks at a workspace. It is saved with one, but changing it is no edit.
struct View {
  bool degrees = true;
  bool shows_simulation = false;
  std::optional<Viewpoint> camera{};  ///< None frames the motion.

  bool operator==(const View&) const = default;
};

}  // namespace kinescope
