#pragma once

#include <cmath>
#include <span>

#include "kernels/collision/world.hpp"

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

/// Euclidean, with a metre counting as a radian.
inline double joint_distance(std::span<const double> from, std::span<const double> to) {
  double sum = 0;
  for (size_t k = 0; k < from.size(); ++k) sum += (to[k] - from[k]) * (to[k] - from[k]);
  return std::sqrt(sum);
}

}  // namespace kinescope
