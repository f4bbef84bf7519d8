#pragma once

#include <glm/vec3.hpp>

#include <vector>

namespace kinescope {

/// For each direction, the few of a mesh's vertices that can be furthest that way. Directions pass
/// through the faces of a cube (+x, -x, +y and so on), each of which has side × side cells. A
/// cell's column counts along the next axis, and its row along the one after that.
struct Rim {
  int side = 0;
  std::vector<int> starts;  ///< Of each cell's corners, and then the end of the last.
  std::vector<glm::vec3> corners;
};

Rim rim_of(const std::vector<glm::vec3>& vertices);

}  // namespace kinescope
