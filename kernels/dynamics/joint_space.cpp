#include "kernels/dynamics/joint_space.hpp"

namespace kinescope::dynamics {

JointSpace::JointSpace(const Model& model, const Vector& q, const Vector& v, const Vector& a,
                       const std::vector<ExternalWrench>& wrenches)
    : model_(model),
      state_(model, q, v, a, central_body(model)),
      composites_(composites_of(model, state_, regrouped_inertias(model), wrenches)) {
  answers_ = spread(model.team, model.axes.size(), [&](const Lane& lane) {
    const Spatial motion = lane.of(state_.axes).motion;
    const Composite carried = carried_by(lane);
    const auto to_turn = [&](const Vec3& turn) {
      return dot(motion, carried.load_slip(crossing(turn)));
    };
    const auto [x, y, z] = Mat3::identity();
    return Answer{carried.inertia * motion,
                  carried.coriolis_transposed(motion),
                  {to_turn(x), to_turn(y), to_turn(z)}};
  });
}

Vector JointSpace::coriolis(const Lane& lane) const {
  const AxisState axis = lane.of(state_.axes);
  return columns(lane, {change_of(carried_by(lane), axis.rate, 0.5 * axis.motion.angular)})[0];
}

Spatial JointSpace::carried_acceleration(const Lane& lane) const {
  const AxisState axis = lane.of(state_.axes);
  const BodyState parent =
      lane.pick([&](int k) { return state_.bodies[model_.bodies[model_.axes[k].body].parent]; });
  return cross_motion(parent.acceleration, axis.motion) +
         cross_motion(parent.velocity, axis.carried);
}

JointSpace::Gradient JointSpace::torque_gradient(const Lane& lane) const {
  const auto [motion, rate, carried_rate] = lane.of(state_.axes);
  const Composite carried = carried_by(lane);
  Change of_position =
      change_of(carried, carried_acceleration(lane), carried_rate.angular, motion.angular);
  of_position.force = of_position.force + cross_force(motion, carried.force);
  const auto both =
      columns(lane, {of_position, change_of(carried, rate + carried_rate, motion.angular)});
  return {both[0], both[1]};
}

JointSpace::Change JointSpace::change_of(const Composite& carried, const Spatial& acceleration,
                                         const Vec3& spin, const Vec3& turn) {
  return {
      acceleration, spin, turn,
      carried.inertia * acceleration + carried.coriolis(spin) + carried.load_slip(crossing(turn))};
}

Composite JointSpace::carried_by(const Lane& lane) const {
  return lane.pick([&](int k) { return composites_[model_.axes[k].body]; });
}

std::vector<Vector> JointSpace::columns(const Lane& lane,
                                        const std::vector<Change>& changes) const {
  const std::vector<Axis>& axes = model_.axes;
  std::vector<Vector> columns(changes.size(), Vector(model_.velocity_count));
  for (size_t row = 0; row < axes.size(); ++row) {
    const int body = axes[row].body;
    const Scalar is_moved = lane.where([&](int k) { return model_.carries(axes[k].body, body); });
    const Scalar is_bearing = lane.where(
        [&](int k) { return axes[k].body != body && model_.carries(body, axes[k].body); });
    const auto& [to_acceleration, to_spin, to_turn] = answers_[row];
    for (size_t i = 0; i < changes.size(); ++i) {
      const auto& [acceleration, spin, turn, force] = changes[i];
      Scalar& entry = columns[i][axes[row].coordinate];
      if (!is_moved.is(0))
        entry += is_moved *
                 (dot(to_acceleration, acceleration) + dot(to_spin, spin) + dot(to_turn, turn));
      if (!is_bearing.is(0)) entry += is_bearing * dot(state_.axes[row].motion, force);
    }
  }
  return columns;
}

}  // namespace kinescope::dynamics
