#include "kernels/reach/random_poses.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace kinescope {

std::vector<double> RandomPoses::of_joints(size_t rows, unsigned seed) const {
  using std::numbers::pi;
  std::vector<Stops> ranges(tree_.position_count, {-pi, pi});
  for (const dynamics::Freedom& freedom : chain_.freedoms) {
    if (std::isfinite(freedom.stops.upper - freedom.stops.lower))
      ranges[freedom.position] = freedom.stops;
  }
  std::mt19937 random(seed);
  std::vector<double> q = tree_.neutral_configuration();
  std::vector<double> all;
  for (size_t row = 0; row < rows; ++row) {
    for (const int k : chain_.positions)
      q[k] = std::lerp(ranges[k].lower, ranges[k].upper, std::ldexp(random(), -32));
    all.insert(all.end(), q.begin(), q.end());
  }
  return all;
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
