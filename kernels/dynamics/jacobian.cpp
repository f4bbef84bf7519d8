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

Matrix pose_hessian(const Model& model, const Vector& q, int link) {
  const size_t n = model.velocity_count;
  const WorldState state(model, q, Vector(n), Vector(n), 0);
  const auto& [carrier, placement] = model.links[link];
  const Transform to_point{.translation = -(state.bodies[carrier].pose * placement.translation)};
  std::vector<std::pair<Axis, Spatial>> chain;
  for (size_t k = 0; k < model.axes.size(); ++k) {
    if (model.carries(model.axes[k].body, carrier))
      chain.emplace_back(model.axes[k], move_motion(to_point, state.axes[k].motion));
  }

  Matrix hessian{6 * n, n};
  for (const auto& [j, column] : chain) {
    for (const auto& [k, by] : chain) {
      // A joint turns the columns that it carries. For the others it only moves the point.
      const Spatial change = k.body <= j.body ? Spatial{cross(by.angular, column.linear),
                                                        cross(by.angular, column.angular)}
                                              : Spatial{cross(column.angular, by.linear)};
      for (size_t row = 0; const Scalar& part : parts_of(change))
        hessian(row++ * n + j.coordinate, k.coordinate) += part;
    }
  }
  return hessian;
}

}  // namespace kinescope::dynamics
