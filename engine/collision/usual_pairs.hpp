#pragma once

#include "engine/robot/link_solids.hpp"
#include "engine/scene/scene.hpp"
#include "kernels/collision/world.hpp"

namespace kinescope {

/// Which pairs of links are checked unless a scene says otherwise, and where the robot is free of
/// them. Each depends on the other.
struct UsualPairs {
  std::map<NamePair, std::string> skipped;  ///< With the reasons.
  /// The robot's own if that is an SRDF state. Otherwise a legal and free pose near it.
  std::vector<double> home;
};

UsualPairs find_usual_pairs(const Robot& robot, const std::vector<LinkSolids>& solids,
                            const std::vector<Part>& parts);

/// Whether neither can move against the other, so that no setting makes them checked.
bool are_rigid(const Tree& tree, const Part& a, const Part& b);

}  // namespace kinescope
