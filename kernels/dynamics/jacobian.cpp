#include "kernels/dynamics/jacobian.hpp"

#include "kernels/dynamics/world_state.hpp"

namespace kinescope::dynamics {

Jacobian jacobian(const Model& model, const Vector& q, const Vector& v, int link) {
  const size_t freedoms = model.velocity_count;
  const WorldState state(model, q, v, Vector(freedoms), 0);
  const auto& [carrier, placement] = model.links[link];
  const Vec3 point = state.bodies[carrier].pose * placement.translation;
  const auto at_point = [&](const Spatial& motion) {
    return move_motion({.translation = -point}, motion);
  };
  const Vec3 point_velocity = at_point(state.bodies[carrier].velocity).linear;

  Jacobian result{{6, freedoms}, {6, freedoms}};
  for (size_t k = 0; k < model.axes.size(); ++k) {
    if (!model.carries(model.axes[k].body, carrier)) continue;
    const AxisState& axis = state.axes[k];
    const Spatial rate = at_point(axis.rate) + Spatial{cross(axis.motion.angular, point_velocity)};
    result.value.add_to_column(model.axes[k].coordinate, parts_of(at_point(axis.motion)));
    result.rate.add_to_column(model.axes[k].coordinate, parts_of(rate));
  }
  return result;
}

}  // namespace kinescope::dynamics
