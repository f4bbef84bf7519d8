#include "kernels/reach/random_poses.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace kinescope {

namespace {

/// Only `positions` vary. `ranges` are by place in q, and one that is not finite is a whole turn.
std::vector<double> draw(const Tree& tree, const std::vector<int>& positions,
                         std::vector<Stops> ranges, size_t rows, unsigned seed) {
  using std::numbers::pi;
  for (Stops& range : ranges) {
    if (!std::isfinite(range.upper - range.lower)) range = {-pi, pi};
  }
  std::mt19937 random(seed);
  std::vector<double> q = tree.neutral_configuration();
  std::vector<double> all;
  for (size_t row = 0; row < rows; ++row) {
    for (const int k : positions)
      q[k] = std::lerp(ranges[k].lower, ranges[k].upper, std::ldexp(random(), -32));
    all.insert(all.end(), q.begin(), q.end());
  }
  return all;
}

}  // namespace

std::vector<double> random_configurations(const Tree& tree, const std::vector<Stops>& stops,
                                          size_t rows, unsigned seed) {
  std::vector<int> positions;
  std::vector<Stops> ranges(tree.position_count);
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() != 1) continue;
    positions.push_back(joint.q_index);
    if (!stops.empty()) ranges[joint.q_index] = stops[joint.v_index];
  }
  return draw(tree, positions, ranges, rows, seed);
}

std::vector<double> RandomPoses::of_joints(size_t rows, unsigned seed) const {
  std::vector<Stops> ranges(tree_.position_count);
  for (const dynamics::Freedom& freedom : chain_.freedoms) {
    if (freedom.position >= 0) ranges[freedom.position] = freedom.stops;
  }
  return draw(tree_, chain_.positions, ranges, rows, seed);
}

std::vector<double> RandomPoses::of_frame(size_t rows, unsigned seed) const {
  const std::vector<double> q = of_joints(rows, seed);
  std::vector<double> poses(16 * rows);
  find_kernel("pose")
      .prepare({tree_, chain_.frame}, {})
      ->run({std::array<const void*, 1>{q.data()}, std::array<void*, 1>{poses.data()}, rows});
  return poses;
}

}  // namespace kinescope
