#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace kinescope {

/// Whole configurations, with a straight line from each to the next.
using JointPath = std::vector<std::vector<double>>;

/// Euclidean, with a metre counting as a radian.
inline double joint_distance(std::span<const double> from, std::span<const double> to) {
  double sum = 0;
  for (size_t k = 0; k < from.size(); ++k) sum += (to[k] - from[k]) * (to[k] - from[k]);
  return std::sqrt(sum);
}

}  // namespace kinescope
