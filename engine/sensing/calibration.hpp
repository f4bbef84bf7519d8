#pragma once

#include "engine/motion/workspace.hpp"

// What it takes to interpret a capture.
namespace kinescope {

/// A pinhole's, in pixels, with the centre of the top left pixel at (0, 0) as in OpenCV and ROS.
struct Intrinsics {
  int width = 0;
  int height = 0;
  double focal_length = 0;
  glm::dvec2 centre{0};
};

/// Of what those stages make of the camera's image. Throws Error if `rasters_of` does.
Intrinsics intrinsics_of(const rays::Camera& camera, std::span<const sensor::Stage> chain = {});

/// A camera's optical frame in its own: z ahead, x to the right and y down, as REP 103 has it.
inline const Placement optical_frame{{0, -1, 0, 0, 0, -1, 1, 0, 0}};

/// By label. The first, for nothing, is empty.
std::vector<std::string> label_names(const Robot& robot, const Scene& scene);

}  // namespace kinescope
