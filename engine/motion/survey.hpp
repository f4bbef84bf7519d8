#pragma once

#include <array>

#include "engine/motion/motion_kernels.hpp"

namespace kinescope {

/// What a line asks of each velocity coordinate, at any duration T. Velocity falls as 1/T,
/// acceleration as 1/T² and jerk as 1/T³; torque is a part for gravity and a part that falls as
/// 1/T².
class Survey {
 public:
  explicit Survey(const Stream& stream) : samples_(stream) {}

  void measure(const Tree& tree, Line line, MotionKernels& kernels);

  /// The largest magnitude of the first, second or third derivative. Zero if it does not apply.
  double peak_rate(int coordinate, int order, double duration) const;
  double peak_torque(int coordinate, double duration) const;
  /// What gravity alone asks at the start, and at the goal.
  std::pair<double, double> resting_torques(int coordinate) const;
  /// The shortest duration that keeps a torque limit. None if gravity alone breaks it.
  std::optional<double> duration_for_torque(int coordinate, double limit) const;

 private:
  Samples samples_;

  std::vector<std::array<double, 3>> rates_;  ///< Peaks at one second.
  std::vector<double> gravity_;               ///< A row of points for each coordinate.
  std::vector<double> inertial_;              ///< At one second.
};

}  // namespace kinescope
