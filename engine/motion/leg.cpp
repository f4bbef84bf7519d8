#include "engine/motion/leg.hpp"

#include <cmath>

#include "engine/motion/fastest_pace.hpp"

namespace kinescope {
namespace {

/// Covers what torque can do between a survey's points.
std::vector<Limits> with_torque_margin(std::vector<Limits> limits) {
  for (Limits& one : limits) one.effort *= 1 - 1e-4;
  return limits;
}

Pace pace_of(const Path& path, Pacing method, const std::vector<Limits>& limits,
             MotionKernels& kernels) {
  if (method == Pacing::optimal && !path.is_still())
    return fastest_pace(path, with_torque_margin(limits), kernels);
  return Pace(scaling_of(method));
}

}  // namespace

Leg::Leg(Path given, Pacing method, const std::vector<Limits>& limits, MotionKernels& kernels)
    : path(std::move(given)),
      pace(pace_of(path, method, limits, kernels)),
      survey(path, pace, kernels) {
  const Tree& tree = kernels.tree();
  const std::vector<Limits> kept = with_torque_margin(limits);
  for (const Coordinate& coordinate : velocity_coordinates(tree, tree.independent_joints())) {
    const int k = coordinate.index;
    const auto require = [&](double duration, Quantity quantity) {
      if (duration <= shortest_duration) return;
      shortest_duration = duration;
      is_set_by_torque = quantity == Quantity::torque && !pace.is_stepped();
      bottleneck = pace.is_stepped() ? "limits all along the path"
                                     : formatted("{} of {}", to_string(quantity), coordinate.name);
    };
    for (const Quantity quantity : rate_quantities) {
      const int order = static_cast<int>(quantity);
      require(std::pow(survey.peak_rate(k, order, 1) / kept[k].*limit_on(quantity), 1.0 / order),
              quantity);
    }
    require(survey.duration_for_torque(k, kept[k].effort).value_or(0), Quantity::torque);
  }
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() != 1) continue;
    if (const auto position = survey.stray_position(joint.q_index, limits[joint.v_index]))
      strays.push_back(out_of_range(joint, *position, limits[joint.v_index]));
  }
}

}  // namespace kinescope
