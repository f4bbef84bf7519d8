#include "kernels/dynamics/world_state.hpp"

namespace kinescope::dynamics {

std::vector<BodyState> world_state(const Model& model, const Vector& q, const Vector& v) {
  std::vector<BodyState> states(model.bodies.size());
  for (size_t i = 1; i < states.size(); ++i) {
    const Body& body = model.bodies[i];
    BodyState& state = states[i];
    state.pose = states[body.parent].pose * body.origin * joint_transform(body.joint, q);
    state.inertia = state.pose * body.inertia;
    state.velocity = states[body.parent].velocity;
    state.axes = axes_of(body.joint);
    for (auto& [coordinate, motion] : state.axes) {
      motion = move_motion(state.pose, motion);
      state.velocity = state.velocity + v[coordinate] * motion;
    }
  }
  return states;
}

}  // namespace kinescope::dynamics
