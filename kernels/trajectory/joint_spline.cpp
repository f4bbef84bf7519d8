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
  const auto chosen = [&](const Vector& of, size_t shift) {
    return std::inner_product(weights.begin(), weights.end(), &of[shift], Scalar());
  };
  Vector frequencies;
  for (const Scalar& duration : durations) frequencies.push_back(1 / duration);
  const Scalar length = chosen(durations, 0);
  const Scalar frequency = chosen(frequencies, 0);
  const Scalar u =
      if_negative(sample - (sample_count - 1), (time - chosen(begins, 0)) * frequency, 1);

  const auto curve_through = [&](const Vector& values) -> Progress<Scalar> {
    const Vector slopes = spline_slopes(durations, values, SplineEnds::at_rest);
    const auto [value, rate, change] =
        Cubic<Scalar>{chosen(values, 0), chosen(values, 1), length * chosen(slopes, 0),
                      length * chosen(slopes, 1)}
            .at(u);
    return {value, rate * frequency, change * (frequency * frequency)};
  };

  // A spline is linear in its values. With few of them, the joints share a curve for each.
  const size_t width = tree.position_count;
  std::vector<Progress<Scalar>> shared;
  for (size_t i = 1; i < begins.size() && begins.size() <= 2 * width; ++i) {
    Vector unit(begins.size());
    unit[i] = 1;
    shared.push_back(curve_through(unit));
  }
  Vector q;
  Vector dq;
  Vector ddq;
  for (size_t k = 0; k < width; ++k) {
    Vector values;
    for (size_t at = k; at < waypoints.size(); at += width) values.push_back(waypoints[at]);
    auto [value, rate, change] =
        shared.empty() ? curve_through(values) : Progress<Scalar>{values[0]};
    for (size_t i = 0; i < shared.size(); ++i) {
      const Scalar offset = values[i + 1] - values[0];
      value += shared[i].s * offset;
      rate += shared[i].rate * offset;
      change += shared[i].change * offset;
    }
    q.push_back(if_negative(sample - (sample_count - 1), value, values.back()));
    dq.push_back(rate);
    ddq.push_back(change);
  }
  return tangent_state(tree, q, dq, ddq);
}

}  // namespace kinescope::dynamics
