#include "kernels/dynamics/jacobian.hpp"

#include "kernels/dynamics/world_state.hpp"

namespace kinescope::dynamics {

Jacobian jacobian(const Model& model, const Vector& q, const Vector& v, int link) {
  const std::vector<BodyState> states = world_state(model, q, v);
  const auto& [carrier, placement] = model.links[link];
  const Vec3 point = (states[carrier].pose * placement).translation;
  const auto at_point = [&](const Spatial& motion) {
    return move_motion({.translation = -point}, motion);
  };
  const Vec3 point_velocity = at_point(states[carrier].velocity).linear;

  Jacobian result{Matrix(6, model.velocity_count), Matrix(6, model.velocity_count)};
  for (int i = carrier; i > 0; i = model.bodies[i].parent) {
    for (const Axis& axis : states[i].axes) {
      result.value.add_to_column(axis.coordinate, at_point(axis.motion));
      result.rate.add_to_column(
          axis.coordinate,
          at_point(states[i].rate_of(axis)) + Spatial{cross(axis.motion.angular, point_velocity)});
    }
  }
  return result;
}

}  // namespace kinescope::dynamics
