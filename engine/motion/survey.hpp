#pragma once

#include <array>

#include "engine/motion/motion_kernels.hpp"
#include "engine/motion/pace.hpp"

namespace kinescope {

/// What a path at some pace asks of each velocity coordinate, at any duration T. Velocity falls as
/// 1/T, acceleration as 1/T² and jerk as 1/T³; torque is a part for gravity and a part that falls
/// as 1/T². Its points do not depend on what is exported, so few samples cannot hide a violation.
class Survey {
 public:
  /// The kernels must be the CPU's.
  Survey(const Path& path, const Pace& pace, MotionKernels& kernels);

  /// The largest magnitude of the first, second or third derivative. Jerk is zero where the pace
  /// steps in acceleration.
  double peak_rate(int coordinate, int order, double duration) const;
  double peak_torque(int coordinate, double duration) const;
  /// The shortest duration that keeps a torque limit. None if gravity alone breaks it.
  std::optional<double> duration_for_torque(int coordinate, double limit) const;
  /// The position furthest outside a range. One that starts there counts only if it gets worse.
  std::optional<double> stray_position(int position, const Limits& limits) const;

 private:
  /// Evenly spaced points, along which everything is smooth.
  struct Span {
    size_t first;
    size_t count;
    double spacing;
  };

  std::vector<double> choose_points(const Path& path, const Pace& pace);
  std::span<const double> row_of(const std::vector<double>& rows, int coordinate) const;
  std::vector<double> slopes_of(std::span<const double> values) const;
  /// The largest that `value_at` gets, between the points too.
  template <class ValueAt>
  double peak_of(const ValueAt& value_at) const;

  bool is_sampled_;
  std::vector<Span> spans_;
  size_t points_ = 0;
  std::vector<std::array<double, 3>> rates_;  ///< Peaks at one second.
  std::vector<double> positions_;             ///< A row of points for each coordinate.
  std::vector<double> gravity_;
  std::vector<double> inertial_;  ///< At one second.
};

}  // namespace kinescope
