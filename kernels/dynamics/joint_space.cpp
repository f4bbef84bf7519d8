#include "kernels/dynamics/joint_space.hpp"

namespace kinescope::dynamics {

JointSpace::JointSpace(const Model& model, const Vector& q, const Vector& v, const Vector& a,
                       const std::vector<ExternalWrench>& wrenches)
    : model_(model), state_(model, q, v, a, central_body(model)) {
  const std::vector<Composite> composites =
      composites_of(model, state_, regrouped_inertias(model), wrenches);
  terms_ = spread(model.team, model.axes.size(), [&](const Lane& lane) {
    return terms_of(lane.of(state_.axes), lane.pick([&](int k) {
      return state_.bodies[model.bodies[model.axes[k].body].parent];
    }),
                    lane.pick([&](int k) { return composites[model.axes[k].body]; }));
  });
}

JointSpace::Terms JointSpace::terms_of(const AxisState& axis, const BodyState& parent,
                                       const Composite& carried) {
  const Spatial& motion = axis.motion;
  const auto& [slip_x, slip_y, slip_z] = carried.load_slip;
  const auto change = [&](const Spatial& acceleration, const Vec3& spin, const Vec3& turn = {}) {
    return Change{acceleration, spin, turn,
                  carried.inertia * acceleration + carried.coriolis(spin) + turn.x * slip_x +
                      turn.y * slip_y + turn.z * slip_z};
  };
  Terms terms{.answer = {carried.inertia * motion,
                         carried.coriolis_transposed(motion),
                         {dot(motion, slip_x), dot(motion, slip_y), dot(motion, slip_z)}},
              .mass = change(motion, {}),
              .coriolis = change(axis.rate, 0.5 * motion.angular),
              .position = change(cross_motion(parent.acceleration, motion) +
                                     cross_motion(parent.velocity, axis.carried),
                                 axis.carried.angular, motion.angular),
              .velocity = change(axis.rate + axis.carried, motion.angular)};
  terms.position.force = terms.position.force + cross_force(motion, carried.force);
  return terms;
}

Vector JointSpace::column(const Lane& lane, Change Terms::* matrix) const {
  const std::vector<Axis>& axes = model_.axes;
  const Change change = lane.pick([&](int k) { return terms_[k].*matrix; });
  Vector column(model_.velocity_count);
  for (int row = 0; row < std::ssize(axes); ++row) {
    // Within one joint both forms hold, and taking each for a triangle makes M exactly symmetric.
    // A change of position is the exception, as it also turns the joint's own axes.
    const auto is_moved = [&](int k) {
      return model_.carries(axes[k].body, axes[row].body) &&
             (row >= k || matrix == &Terms::position);
    };
    const Scalar moved = lane.where(is_moved);
    const Scalar bearing = lane.where(
        [&](int k) { return !is_moved(k) && model_.carries(axes[row].body, axes[k].body); });
    const Answer& answer = terms_[row].answer;
    Scalar& entry = column[axes[row].coordinate];
    if (!moved.is(0)) {
      entry += moved * (dot(answer.to_acceleration, change.acceleration) +
                        dot(answer.to_spin, change.spin) + dot(answer.to_turn, change.turn));
    }
    if (!bearing.is(0)) entry += bearing * dot(state_.axes[row].motion, change.force);
  }
  return column;
}

Vector JointSpace::mass(const Lane& lane) const {
  return add_scaled(column(lane, &Terms::mass), 1, lane.pick([&](int k) {
    const auto& [coordinate, motion, body] = model_.axes[k];
    Vector rotor(model_.velocity_count);
    rotor[coordinate] = model_.bodies[body].rotor_inertia * dot(motion, motion);
    return rotor;
  }));
}

Vector JointSpace::coriolis(const Lane& lane) const { return column(lane, &Terms::coriolis); }
Vector JointSpace::torque_by_position(const Lane& lane) const {
  return column(lane, &Terms::position);
}
Vector JointSpace::torque_by_velocity(const Lane& lane) const {
  return column(lane, &Terms::velocity);
}

Matrix mass_matrix(const Model& model, const Vector& q) {
  const Vector zeros(model.velocity_count);
  const JointSpace space(model, q, zeros, zeros);
  return by_columns(model, zeros.size(), [&](const Lane& lane) { return space.mass(lane); });
}

}  // namespace kinescope::dynamics
