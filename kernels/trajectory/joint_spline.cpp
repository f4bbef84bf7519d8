#include "kernels/trajectory/joint_spline.hpp"

#include <numeric>
#include <utility>

#include "kernels/trajectory/spline.hpp"
#include "kernels/trajectory/tangent.hpp"

namespace kinescope::dynamics {
namespace {

void take_shortest_arcs(const Tree& tree, Vector& waypoints) {
  const size_t width = tree.position_count;
  for (const Link& link : tree.links) {
    if (!link.joint.has_quaternion()) continue;
    for (size_t at = width + link.joint.quaternion_index(); at < waypoints.size(); at += width) {
      const Scalar nearness =
          std::inner_product(&waypoints[at], &waypoints[at] + 4, &waypoints[at - width], Scalar());
      const Scalar sign = if_negative(nearness, -1, 1);
      for (size_t k = at; k < at + 4; ++k) waypoints[k] = sign * waypoints[k];
    }
  }
}

/// How the slope of a spline from rest to rest, at the knot that `is_at` marks with a 1, depends on
/// each piece's rise. Its equations can be made symmetric, so one solve gives them all.
Vector slope_by_rise(const Vector& frequencies, const Vector& is_at) {
  const size_t last = frequencies.size();
  const Vector response =
      solve_tridiagonal<Scalar>(last + 1, [&](size_t i) -> TridiagonalRow<Scalar> {
        if (i == 0 || i == last) return {0, 1, 0, 0};
        const Scalar &before = frequencies[i - 1], &after = frequencies[i];
        return {before, 2 * (before + after), after, is_at[i]};
      });
  Vector shares(last + 1);
  for (size_t i = 0; i < last; ++i)
    shares[i] = 3 * frequencies[i] * frequencies[i] * (response[i] + response[i + 1]);
  return shares;
}

}  // namespace

State joint_spline(const Tree& tree, Vector waypoints, const Vector& durations,
                   const Scalar& sample, const Scalar& sample_count) {
  take_shortest_arcs(tree, waypoints);
  Vector begins(1);
  for (const Scalar& duration : durations) begins.push_back(begins.back() + duration);
  const Scalar time = begins.back() * (sample * (1 / (sample_count - 1)));

  // A graph cannot index, so each piece has a weight of 0 or 1.
  Vector weights;
  Scalar has_begun = 1;
  for (size_t i = 1; i <= durations.size(); ++i) {
    const Scalar has_ended = i < durations.size() ? if_negative(time - begins[i], 0, 1) : 0;
    weights.push_back(std::exchange(has_begun, has_ended) - has_ended);
  }
  const auto chosen = [&](const Vector& of) {
    return std::inner_product(weights.begin(), weights.end(), of.begin(), Scalar());
  };
  Vector frequencies;
  for (const Scalar& duration : durations) frequencies.push_back(1 / duration);
  const Scalar length = chosen(durations);
  const Scalar frequency = chosen(frequencies);
  const Scalar from_last = sample - (sample_count - 1);
  const Scalar u = if_negative(from_last, (time - chosen(begins)) * frequency, 1);

  Vector is_first = weights;
  is_first.emplace_back(0);
  Vector is_second = weights;
  is_second.insert(is_second.begin(), 0);
  const Vector first_slope = slope_by_rise(frequencies, is_first);
  const Vector second_slope = slope_by_rise(frequencies, is_second);

  // A spline is linear in its values, so the joints share a curve for each waypoint, which is a
  // sum of these.
  const auto basis = [&](const Cubic<Scalar>& cubic) -> Progress<Scalar> {
    const auto [value, rate, change] = cubic.at(u);
    return {value, rate * frequency, change * (frequency * frequency)};
  };
  const std::array bases{basis({1, 0, 0, 0}), basis({0, 1, 0, 0}), basis({0, 0, length, 0}),
                         basis({0, 0, 0, length})};
  const size_t width = tree.position_count;
  Vector q(waypoints.begin(), waypoints.begin() + width);
  Vector dq(width);
  Vector ddq(width);
  for (size_t i = 1; i < begins.size(); ++i) {
    const std::array shares{is_first[i], is_second[i], first_slope[i - 1] - first_slope[i],
                            second_slope[i - 1] - second_slope[i]};
    Progress<Scalar> curve{};
    for (size_t k = 0; k < bases.size(); ++k) {
      curve.s += shares[k] * bases[k].s;
      curve.rate += shares[k] * bases[k].rate;
      curve.change += shares[k] * bases[k].change;
    }
    for (size_t k = 0; k < width; ++k) {
      const Scalar offset = waypoints[i * width + k] - waypoints[k];
      q[k] += curve.s * offset;
      dq[k] += curve.rate * offset;
      ddq[k] += curve.change * offset;
    }
  }
  for (size_t k = 0; k < width; ++k)
    q[k] = if_negative(from_last, q[k], waypoints[waypoints.size() - width + k]);
  return tangent_state(tree, q, dq, ddq);
}

}  // namespace kinescope::dynamics
