#pragma once

#include <span>

#include "engine/robot/robot.hpp"

namespace kinescope {

struct Bounds {
  glm::dvec3 low{unlimited};
  glm::dvec3 high{-unlimited};

  bool empty() const { return low.x > high.x; }
  void include(const glm::dvec3& point);
};

double total_mass(const Tree& tree);

/// The nearest link, from this one up, whose joint moves. The root, if none does.
int mover_of(const Tree& tree, int link);

/// Whether `link` is `carrier`, or lies beyond it.
inline bool carries(const Tree& tree, int carrier, int link) {
  while (link > carrier) link = tree.links[link].parent;
  return link == carrier;
}

/// The box around the visuals, from each link's 4×4 pose, row by row.
Bounds visual_bounds(const Robot& robot, std::span<const double> link_poses);

/// Each link's pose at q, for a caller that needs it once and has no kernel.
std::vector<double> link_poses_at(const Tree& tree, std::span<const double> q);
/// One of those poses.
Placement placement_in(std::span<const double> link_poses, int link);

}  // namespace kinescope
