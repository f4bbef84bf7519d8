#include "kernels/trajectory/joint_line.hpp"

#include <utility>

#include "kernels/dynamics/joint.hpp"

namespace kinescope::dynamics {
namespace {

/// Progress measured from the nearer end, which makes both ends exact. The scalings are symmetric.
struct Phase {
  Scalar side;  ///< Negative in the first half.
  Progress<Scalar> progress;

  Scalar nearer(const Scalar& start, const Scalar& goal) const {
    return if_negative(side, start, goal);
  }
};

Phase phase_at(TimeScaling scaling, const Scalar& duration, const Scalar& sample,
               const Scalar& sample_count) {
  const Scalar remaining = (sample_count - 1) - sample;
  const Scalar side = sample - remaining;
  const auto [s, rate, change] =
      progress_at(scaling, min(sample, remaining) * (1 / (sample_count - 1)));
  const Scalar direction = if_negative(side, 1, -1);
  const Scalar frequency = 1 / duration;
  return {side, {direction * s, rate * frequency, direction * change * frequency * frequency}};
}

/// Writes the quaternion at `first`, and returns the whole turn as a rotation vector.
Vec3 follow_arc(const Phase& phase, const Vector& start, const Vector& goal, int first, Vector& q) {
  const Quaternion from = Quaternion::from(start, first);
  const Quaternion given = Quaternion::from(goal, first);
  const Scalar sign = if_negative(dot(from.vector, given.vector) + from.w * given.w, -1, 1);
  const Quaternion to{sign * given.vector, sign * given.w};

  const Quaternion turn = from.conjugate() * to;
  const Scalar sine = sqrt(dot(turn.vector, turn.vector));
  const Scalar half_angle = atan2(sine, turn.w);
  const Vec3 axis = (1 / max(sine, 1e-18)) * turn.vector;

  const Quaternion anchor{
      {phase.nearer(from.vector.x, to.vector.x), phase.nearer(from.vector.y, to.vector.y),
       phase.nearer(from.vector.z, to.vector.z)},
      phase.nearer(from.w, to.w)};
  const Scalar half_turned = phase.progress.s * half_angle;
  const Quaternion now = anchor * Quaternion{sin(half_turned) * axis, cos(half_turned)};
  now.vector.store(q, first);
  q[first + 3] = now.w;
  return (2 * half_angle) * axis;
}

State state_at(const Tree& tree, const Phase& phase, const Vector& start, const Vector& goal) {
  const auto& [s, rate, change] = phase.progress;
  State state{Vector(tree.position_count), Vector(tree.velocity_count),
              Vector(tree.velocity_count)};

  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    const int straight_count = joint.position_count() - (joint.has_quaternion() ? 4 : 0);
    Vector travel(3);
    for (int k = 0; k < straight_count; ++k) {
      const int i = joint.q_index + k;
      travel[k] = goal[i] - start[i];
      state.q[i] = phase.nearer(start[i], goal[i]) + s * travel[k];
    }
    if (joint.velocity_count() == 1) {
      state.v[joint.v_index] = rate * travel[0];
      state.a[joint.v_index] = change * travel[0];
      continue;
    }

    // Velocities are in the child's frame, which turns under the straight line.
    const Vec3 turn = joint.has_quaternion()
                          ? follow_arc(phase, start, goal, joint.q_index + straight_count, state.q)
                          : Vec3{0, 0, std::exchange(travel[2], 0)};
    const Vec3 line = joint_transform(joint, state.q).rotation.transposed() * Vec3::from(travel, 0);
    const Spatial velocity{rate * line, rate * turn};
    set_joint_motion(joint, velocity, state.v);
    set_joint_motion(
        joint, {change * line - cross(velocity.angular, velocity.linear), change * turn}, state.a);
  }
  return state;
}

}  // namespace

State joint_line(const Tree& tree, TimeScaling scaling, const Vector& start, const Vector& goal,
                 const Scalar& duration, const Scalar& sample, const Scalar& sample_count) {
  return state_at(tree, phase_at(scaling, duration, sample, sample_count), start, goal);
}

State steady_line(const Tree& tree, const Vector& start, const Vector& goal, const Scalar& time) {
  return state_at(tree, {-1, {time, 1, 0}}, start, goal);
}

}  // namespace kinescope::dynamics
