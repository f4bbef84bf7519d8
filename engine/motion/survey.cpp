#include "engine/motion/survey.hpp"

#include <algorithm>
#include <cmath>

namespace kinescope {
namespace {

/// Odd, so that a point falls on the peak of velocity. It is the same whatever is exported, so that
/// few samples cannot step over a violation.
constexpr size_t points = 1025;

/// The length of the part of a joint's velocity, linear or angular, that coordinate k belongs to.
double speed_of(const Joint& joint, std::span<const double> v, int k) {
  const int linear = joint.type == JointType::planar     ? 2
                     : joint.type == JointType::floating ? 3
                                                         : 0;
  double squares = 0;
  for (int other = 0; other < joint.velocity_count(); ++other) {
    if ((other < linear) == (k < linear)) squares += std::pow(v[joint.v_index + other], 2);
  }
  return std::sqrt(squares);
}

}  // namespace

void Survey::measure(const Tree& tree, Line line, MotionKernels& kernels) {
  width_ = tree.velocity_count;
  line.duration = unlimited;
  kernels.sample(line, points, samples_);
  gravity_.assign(samples_.tau.host().begin(), samples_.tau.host().end());

  line.duration = 1;
  kernels.sample(line, points, samples_);
  inertial_.resize(gravity_.size());
  std::ranges::transform(samples_.tau.host(), gravity_, inertial_.begin(), std::minus());

  const ScalingPeaks peaks = peaks_of(line.method);
  const auto midway = samples_.v.host().subspan(points / 2 * width_, width_);
  rates_.resize(width_);
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    for (int k = 0; k < joint.velocity_count(); ++k) {
      double velocity = 0;
      double acceleration = 0;
      for (size_t i = joint.v_index + k; i < gravity_.size(); i += width_) {
        velocity = std::max(velocity, std::abs(samples_.v.host()[i]));
        acceleration = std::max(acceleration, std::abs(samples_.a.host()[i]));
      }
      const double speed = speed_of(joint, midway, k);
      const double travel = velocity > 1e-9 * speed ? speed / peaks.velocity : 0;
      // A frame that turns as it travels adds to the acceleration of its coordinates.
      rates_[joint.v_index + k] = {travel * peaks.velocity,
                                   std::max(acceleration, travel * peaks.acceleration),
                                   travel * peaks.jerk.value_or(0)};
    }
  }
}

double Survey::peak_rate(int coordinate, int order, double duration) const {
  return rates_[coordinate][order - 1] / std::pow(duration, order);
}

double Survey::peak_torque(int coordinate, double duration) const {
  const double share = 1 / (duration * duration);
  double peak = 0;
  for (size_t i = coordinate; i < gravity_.size(); i += width_) {
    peak = std::max(peak, std::abs(gravity_[i] + share * inertial_[i]));
  }
  return peak;
}

std::optional<double> Survey::duration_for_torque(int coordinate, double limit) const {
  double squared = 0;
  for (size_t i = coordinate; i < gravity_.size(); i += width_) {
    if (std::abs(gravity_[i]) >= limit) return std::nullopt;
    const double spare = limit - (inertial_[i] < 0 ? -gravity_[i] : gravity_[i]);
    squared = std::max(squared, std::abs(inertial_[i]) / spare);
  }
  return std::sqrt(squared);
}

}  // namespace kinescope
