#pragma once

#include <iosfwd>

#include "engine/sensing/rig.hpp"

namespace kinescope {

/// Of a point from `points_of`.
inline bool is_return(const glm::vec4& point) { return glm::vec3(point) != glm::vec3(0); }

/// `points_of`, with the returns moved into the world's frame if that is asked for.
std::vector<glm::vec4> placed_points(const Capture& capture, bool in_world);

/// Each writes only the returns, in binary: a lidar's with intensity, and a camera's with colour.
void write_ply(std::ostream& stream, const Capture& capture, bool in_world);
void write_pcd(std::ostream& stream, const Capture& capture, bool in_world);

}  // namespace kinescope
