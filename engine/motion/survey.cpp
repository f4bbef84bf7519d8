#include "engine/motion/survey.hpp"

#include <algorithm>
#include <cmath>

#include "engine/motion/violation.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope {
namespace {

/// A row for each coordinate, from a row for each point.
std::vector<double> by_coordinate(const std::vector<double>& samples, size_t points) {
  std::vector<double> rows(samples.size());
  vector::swap_axes(samples.data(), rows.data(), points, rows.size() / points, sizeof(double));
  return rows;
}

}  // namespace

std::vector<double> Survey::choose_points(const Path& path, const Pace& pace) {
  const std::vector<double> breaks = pace.breaks(path.knots());
  const size_t fewest = pace.is_stepped()   ? (path.is_sampled() ? 9 : 3)
                        : path.is_sampled() ? 17
                                            : 129;
  // Slow steps of a stepped pace are long, and the path bends in them.
  const size_t in_all = pace.is_stepped() ? 2 * breaks.size() : 1026;
  std::vector<double> shares;
  for (size_t i = 1; i < breaks.size(); ++i) {
    // Just inside the breaks, so that each side of a step is seen.
    const double inset = std::min(1e-11, (breaks[i] - breaks[i - 1]) / 8);
    const double width = breaks[i] - breaks[i - 1] - 2 * inset;
    // So does it where the pace changes sharply, as it does where the joints all but rest.
    const double before = pace.at(breaks[i - 1]).rate;
    const double after = pace.at(breaks[i]).rate;
    const bool surges = std::abs(after - before) > 0.004 * (after + before);
    const size_t count = std::max<size_t>(std::max<size_t>(fewest, surges ? 17 : 0),
                                          in_all * width * (path.is_sampled() ? 4 : 1));
    const Span& span = spans_.emplace_back(Span{shares.size(), count, width / (count - 1)});
    for (size_t k = 0; k < count; ++k) shares.push_back(breaks[i - 1] + inset + k * span.spacing);
  }
  return shares;
}

template <class ValueAt>
double Survey::peak_of(const ValueAt& value_at) const {
  double peak = -unlimited;
  for (const auto& [first, count, spacing] : spans_) {
    double before = value_at(first);
    double middle = value_at(first + 1);
    peak = std::max({peak, before, middle});
    for (size_t i = first + 2; i < first + count; ++i) {
      // The top of the parabola through three points, if that lies among them.
      const double after = value_at(i);
      const double bend = 2 * middle - before - after;
      const double slope = (after - before) / 2;
      peak = std::max(peak, bend > std::abs(slope) ? middle + slope * slope / (2 * bend) : after);
      before = std::exchange(middle, after);
    }
  }
  return peak;
}

/// By four-point differences, which are exact for a line's quintic.
std::vector<double> Survey::slopes_of(std::span<const double> values) const {
  std::vector<double> slopes(points_);
  for (const auto& [first, count, spacing] : spans_) {
    for (size_t i = first; i < first + count; ++i) {
      const std::ptrdiff_t way = i + 3 < first + count ? 1 : -1;
      const double* at = &values[i];
      slopes[i] =
          (-11 * at[0] + 18 * at[way] - 9 * at[2 * way] + 2 * at[3 * way]) / (6 * spacing * way);
    }
  }
  return slopes;
}

Survey::Survey(const Path& path, const Pace& pace, MotionKernels& kernels)
    : is_sampled_(path.is_sampled()) {
  const Tree& tree = kernels.tree();
  const std::vector<double> shares = choose_points(path, pace);
  points_ = shares.size();
  std::vector<double> q(points_ * tree.position_count);
  const std::vector<double> zeros(points_ * tree.velocity_count);
  std::vector<double> v = zeros;
  std::vector<double> a = zeros;
  const StateRows states{q, v, a, points_};
  for (size_t i = 0; i < points_; ++i) path.state_at(pace.at(shares[i]), states.row(i));

  positions_ = by_coordinate(q, points_);
  gravity_ = by_coordinate(kernels.torques(q, zeros, zeros), points_);
  inertial_ = by_coordinate(kernels.torques(q, v, a), points_);
  std::ranges::transform(inertial_, gravity_, inertial_.begin(), std::minus());

  v = by_coordinate(v, points_);
  a = by_coordinate(a, points_);
  const auto largest = [this](std::span<const double> values) {
    return peak_of([&](size_t i) { return std::abs(values[i]); });
  };
  for (int k = 0; k < tree.velocity_count; ++k) {
    rates_.push_back({largest(row_of(v, k)), largest(row_of(a, k)),
                      pace.has_finite_jerk() ? largest(slopes_of(row_of(a, k))) : 0});
  }
}

std::span<const double> Survey::row_of(const std::vector<double>& rows, int coordinate) const {
  return std::span(rows).subspan(coordinate * points_, points_);
}

double Survey::peak_rate(int coordinate, int order, double duration) const {
  return rates_[coordinate][order - 1] / std::pow(duration, order);
}

double Survey::peak_torque(int coordinate, double duration) const {
  const auto resting = row_of(gravity_, coordinate);
  const auto moving = row_of(inertial_, coordinate);
  const double share = 1 / (duration * duration);
  return peak_of([&](size_t i) { return std::abs(resting[i] + share * moving[i]); });
}

std::optional<double> Survey::duration_for_torque(int coordinate, double limit) const {
  if (limit == unlimited) return 0;
  const auto resting = row_of(gravity_, coordinate);
  const auto moving = row_of(inertial_, coordinate);
  if (std::ranges::any_of(resting, [=](double load) { return std::abs(load) >= limit; }))
    return std::nullopt;
  return std::sqrt(peak_of([&](size_t i) {
    return std::abs(moving[i]) / (limit - (moving[i] < 0 ? -resting[i] : resting[i]));
  }));
}

std::optional<double> Survey::stray_position(int position, const Limits& limits) const {
  const auto values = row_of(positions_, position);
  for (const auto& [sign, bound] : {std::pair(1.0, limits.upper), {-1.0, -limits.lower}}) {
    const auto outward = [&](size_t i) { return sign * values[i]; };
    // A spline is made to stay within the stops or its waypoints. A parabola would overshoot where
    // it rests on one.
    const double furthest =
        is_sampled_ ? peak_of(outward)
                    : sign * (sign > 0 ? vector::reduce_max(values) : vector::reduce_min(values));
    double allowed = std::max(bound, sign * values[0]);
    if (furthest > allowed + position_tolerance) return sign * furthest;
    if (allowed == bound) continue;
    for (const double value : values) {
      if (sign * value > allowed + position_tolerance) return value;
      allowed = std::clamp(sign * value, bound, allowed);
    }
  }
  return std::nullopt;
}

}  // namespace kinescope
