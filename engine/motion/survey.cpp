#include "engine/motion/survey.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/vector/on_cpu.hpp"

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

/// A row for each coordinate, from a row for each point.
std::vector<double> by_coordinate(const Mirror& samples) {
  std::vector<double> rows(samples.host().size());
  vector::swap_axes(samples.host().data(), rows.data(), points, rows.size() / points,
                    sizeof(double));
  return rows;
}

std::span<const double> row_of(const std::vector<double>& rows, int coordinate) {
  return std::span(rows).subspan(coordinate * points, points);
}

double peak_of(std::span<const double> values) {
  return std::max(vector::reduce_max(values), -vector::reduce_min(values));
}

}  // namespace

void Survey::measure(const Tree& tree, Line line, MotionKernels& kernels) {
  const size_t width = tree.velocity_count;
  line.duration = unlimited;
  kernels.sample(line, points, samples_);
  gravity_ = by_coordinate(samples_.tau);

  line.duration = 1;
  kernels.sample(line, points, samples_);
  inertial_ = by_coordinate(samples_.tau);
  std::ranges::transform(inertial_, gravity_, inertial_.begin(), std::minus());
  const std::vector<double> velocities = by_coordinate(samples_.v);
  const std::vector<double> accelerations = by_coordinate(samples_.a);

  const ScalingPeaks peaks = peaks_of(line.method);
  const auto midway = samples_.v.host().subspan(points / 2 * width, width);
  rates_.resize(width);
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    for (int k = 0; k < joint.velocity_count(); ++k) {
      const double velocity = peak_of(row_of(velocities, joint.v_index + k));
      const double acceleration = peak_of(row_of(accelerations, joint.v_index + k));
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
  std::array<double, points> torques;
  std::ranges::transform(row_of(gravity_, coordinate), row_of(inertial_, coordinate),
                         torques.begin(),
                         [=](double resting, double moving) { return resting + share * moving; });
  return peak_of(torques);
}

std::pair<double, double> Survey::resting_torques(int coordinate) const {
  return {std::abs(row_of(gravity_, coordinate).front()),
          std::abs(row_of(gravity_, coordinate).back())};
}

std::optional<double> Survey::duration_for_torque(int coordinate, double limit) const {
  double squared = 0;
  for (size_t i = coordinate * points; i < (coordinate + 1) * points; ++i) {
    if (std::abs(gravity_[i]) >= limit) return std::nullopt;
    const double spare = limit - (inertial_[i] < 0 ? -gravity_[i] : gravity_[i]);
    squared = std::max(squared, std::abs(inertial_[i]) / spare);
  }
  return std::sqrt(squared);
}

}  // namespace kinescope
