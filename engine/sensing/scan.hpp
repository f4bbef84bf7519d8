#pragma once

#include "engine/sensing/rig.hpp"

namespace kinescope {

/// x, y, z and intensity in the sensor's frame, for each pixel or beam in order, and all 0 where
/// there is no return. They are the chain's result if that is a cloud. Otherwise they come from a
/// lidar's strongest returns or a camera's depths. Throws Error if the capture has none of those.
std::vector<glm::vec4> points_of(const Capture& capture);

/// Those as a cloud in the world, without the ones on the robot or on what it holds. Throws Error
/// if none are left.
SceneObject scan_obstacles(const Capture& capture);

}  // namespace kinescope
