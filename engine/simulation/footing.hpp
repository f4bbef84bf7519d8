#pragma once

#include "engine/robot/robot.hpp"
#include "kernels/simulation/rollout.hpp"

namespace kinescope {

/// Where a floating robot can touch the ground: a few vertices of its visuals.
struct Footing {
  std::vector<LinkPoint> points;  ///< None unless it floats.
  std::vector<int> sole_links;    ///< The link of each one that it stands on at home.
};

Footing find_footing(const Robot& robot);

/// The lowest point's height.
double clearance(const Tree& tree, const Footing& footing, const std::vector<double>& q);

}  // namespace kinescope
