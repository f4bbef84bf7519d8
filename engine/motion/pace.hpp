#pragma once

#include <span>
#include <vector>

#include "engine/motion/move.hpp"
#include "kernels/trajectory/time_scaling.hpp"

namespace kinescope {

/// Quintic stands in for optimal.
constexpr TimeScaling scaling_of(Pacing method) {
  return method == Pacing::cubic ? TimeScaling::cubic : TimeScaling::quintic;
}

/// How progress s along a path grows with the share u of the time, from rest to rest.
class Pace {
 public:
  explicit Pace(TimeScaling scaling) : scaling_(scaling) {}
  /// With a steady acceleration from each point to the next. Only its shape is kept.
  Pace(std::vector<double> progress, std::vector<double> rates, std::vector<double> times);

  bool is_stepped() const { return !shares_.empty(); }
  bool has_finite_jerk() const { return !is_stepped() && scaling_ == TimeScaling::quintic; }
  /// The derivatives are by u.
  Progress<double> at(double u) const;
  /// The u at which it reaches s.
  double share_at(double s) const;
  /// The u between which a path with those knots is smooth. A stepped pace has a point at each.
  std::vector<double> breaks(std::span<const double> knots) const;

 private:
  TimeScaling scaling_ = TimeScaling::quintic;
  std::vector<double> progress_;
  std::vector<double> rates_;
  std::vector<double> shares_;
};

}  // namespace kinescope
