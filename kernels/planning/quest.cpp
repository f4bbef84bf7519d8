#include "kernels/planning/quest.hpp"

#include <algorithm>

namespace kinescope {

const std::vector<double>& nearest_goal(const Quest& quest, std::span<const double> q) {
  return *std::ranges::min_element(quest.goals, {},
                                   [&](const auto& goal) { return joint_distance(goal, q); });
}

JointPath without_rounding(const Quest& quest, JointPath path) {
  if (path.empty()) return path;
  for (std::vector<double>& q : path) {
    for (size_t k = 0; k < q.size(); ++k) q[k] = std::clamp(q[k], quest.lower[k], quest.upper[k]);
  }
  path.front() = quest.start;
  path.back() = nearest_goal(quest, path.back());
  return path;
}

}  // namespace kinescope
