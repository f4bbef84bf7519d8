#pragma once

#include "kernels/collision/world.hpp"
#include "kernels/planning/joint_path.hpp"

namespace kinescope {

/// A path that is wanted. All its vectors are whole configurations.
struct Quest {
  Tree tree;
  std::shared_ptr<const World> world;
  std::vector<double> start;
  std::vector<std::vector<double>> goals;  ///< Any one will do. The nearest is first.
  /// The finite box that a path stays in. Its sides meet for a coordinate that must not move.
  std::vector<double> lower, upper;
  unsigned seed = 0;
  double time_limit = HUGE_VAL;  ///< A GPU's batch has the longest of these.
};

const std::vector<double>& nearest_goal(const Quest& quest, std::span<const double> q);

/// A path that was found in f32, within the quest's box and with exactly its ends.
JointPath without_rounding(const Quest& quest, JointPath path);

}  // namespace kinescope
