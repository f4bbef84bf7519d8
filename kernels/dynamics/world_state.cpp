#include "kernels/dynamics/world_state.hpp"

#include "kernels/dynamics/kinematics.hpp"

namespace kinescope::dynamics {

WorldState::WorldState(const Model& model, const Vector& q, const Vector& v, const Vector& a,
                       int anchor) {
  const std::vector<Transform> poses = body_poses(model, q, anchor);
  bodies.push_back({.pose = poses[0], .acceleration = {poses[0].rotation * -model.gravity}});
  for (size_t i = 1; i < poses.size(); ++i) {
    const Joint& joint = model.bodies[i].joint;
    const BodyState parent = bodies[model.bodies[i].parent];
    BodyState& own = bodies.emplace_back(poses[i], parent.velocity, parent.acceleration);
    for (const Axis& axis : axes_of(joint)) {
      const Spatial motion = move_motion(own.pose, axis.motion);
      const Spatial carried = cross_motion(parent.velocity, motion);
      own.velocity = own.velocity + v[axis.coordinate] * motion;
      own.acceleration =
          own.acceleration + a[axis.coordinate] * motion + v[axis.coordinate] * carried;
      axes.push_back({motion, carried, carried});
    }
    // An axis does not turn itself.
    if (joint.velocity_count() == 1) continue;
    for (AxisState& axis : std::span(axes).last(joint.velocity_count())) {
      axis.rate = cross_motion(own.velocity, axis.motion);
    }
  }
}

int central_body(const Model& model) {
  // The trunk is the bodies 1 to `trunk`, before the first fork. A base on it has the most axes.
  int trunk = 0;
  int base = 0;
  while (model.bodies[trunk].children.size() == 1) {
    if (model.bodies[++trunk].joint.velocity_count() > 1) base = trunk;
  }
  return base > 0 ? base : std::min(trunk, trunk / 2 + 1);
}

}  // namespace kinescope::dynamics
