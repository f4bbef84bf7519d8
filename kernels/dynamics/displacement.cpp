#include "kernels/dynamics/displacement.hpp"

#include <cmath>

namespace kinescope::dynamics {
namespace {

/// Stumpff's functions of an angle's square: cos θ, sin θ / θ, (1 − cos θ) / θ² and so on. Near
/// zero those forms lose their digits, and the series serve.
using Stumpff = std::array<Scalar, 8>;
Stumpff stumpff(const Scalar& square) {
  const Scalar large = max(square, 1);
  const Scalar angle = sqrt(large);
  Stumpff closed{cos(angle), sin(angle) / angle};
  Stumpff series;
  for (int k = 2; k < 8; ++k) closed[k] = (1 / std::tgamma(k - 1) - closed[k - 2]) * (1 / large);
  for (const int k : {6, 7}) {
    for (int i = 6; i >= 0; --i) series[k] = 1 / std::tgamma(2 * i + k + 1) - square * series[k];
  }
  for (int k = 5; k >= 0; --k) series[k] = 1 / std::tgamma(k + 1) - square * series[k + 2];
  for (int k = 0; k < 8; ++k) series[k] = if_negative(square - 1, series[k], closed[k]);
  return series;
}

struct Screw {
  Quaternion turn;
  Vec3 travel;
};

Screw exponential(const Spatial& step) {
  const auto& [shift, turn] = step;
  const Scalar square = dot(turn, turn);
  const auto half = stumpff(0.25 * square);
  // The whole angle's second and third functions, from the half angle's.
  const Scalar second = 0.5 * half[1] * half[1];
  const Scalar third = 0.25 * (half[2] + half[0] * half[3]);
  const Vec3 across = cross(turn, shift);
  return {{(0.5 * half[1]) * turn, half[0]}, shift + second * across + third * cross(turn, across)};
}

/// The exponential's right Jacobian is a polynomial in the cross product, with these weights.
/// Barfoot, State Estimation for Robotics, section 7.1.5.
std::array<Scalar, 4> jacobian_weights(const Stumpff& c) {
  return {0.5 * (4 * c[2] - c[1]), 0.5 * (5 * c[3] - c[2]), 0.5 * (c[3] - 2 * c[4]),
          0.5 * (c[4] - 3 * c[5])};
}

Spatial right_jacobian(const Spatial& step, const Spatial& change) {
  Spatial sum = change;
  Spatial power = change;
  for (const Scalar& weight : jacobian_weights(stumpff(dot(step.angular, step.angular)))) {
    power = cross_motion(power, step);
    sum = sum + weight * power;
  }
  return sum;
}

/// As the step changes by `along`.
Spatial right_jacobian_rate(const Spatial& step, const Spatial& change, const Spatial& along) {
  const Stumpff c = stumpff(dot(step.angular, step.angular));
  Stumpff twice_slopes;
  for (int k = 0; k < 6; ++k) twice_slopes[k] = k * c[k + 2] - c[k + 1];
  const Scalar half_growth = dot(step.angular, along.angular);
  Spatial sum;
  Spatial power = change;
  Spatial power_rate;
  for (size_t k = 0; k < 4; ++k) {
    power_rate = cross_motion(power_rate, step) + cross_motion(power, along);
    power = cross_motion(power, step);
    sum = sum + jacobian_weights(c)[k] * power_rate +
          jacobian_weights(twice_slopes)[k] * half_growth * power;
  }
  return sum;
}

/// Adds a travel in the child's axes to a joint's position, and the turn if that is one angle.
void advance(const Joint& joint, const Vector& q, const Spatial& by, Vector& sum) {
  const Vec3 travel = joint_transform(joint, q).rotation * by.linear;
  if (joint.type == JointType::spherical) return;
  const Vec3 moved =
      Vec3::from(sum, joint.q_index) +
      (joint.type == JointType::planar ? Vec3{travel.x, travel.y, by.angular.z} : travel);
  moved.store(sum, joint.q_index);
}

void store(const Quaternion& quaternion, const Scalar& scale, const Joint& joint, Vector& q) {
  (scale * quaternion.vector).store(q, joint.quaternion_index());
  q[joint.quaternion_index() + 3] = scale * quaternion.w;
}

}  // namespace

Vector displaced(const Model& model, const Vector& q, const Vector& step) {
  Vector next = q;
  for (const Body& body : model.bodies) {
    const Joint& joint = body.joint;
    if (!joint.independent()) continue;
    if (joint.velocity_count() == 1) {
      next[joint.q_index] += step[joint.v_index];
      continue;
    }
    const Spatial motion = joint_motion(joint, step);
    const auto [turn, travel] = exponential(motion);
    advance(joint, q, {travel, motion.angular}, next);
    if (!joint.has_quaternion()) continue;
    const Quaternion turned = Quaternion::from(q, joint.quaternion_index()) * turn;
    store(turned, 1 / sqrt(dot(turned.vector, turned.vector) + turned.w * turned.w), joint, next);
  }
  return next;
}

Vector displacement_change(const Model& model, const Vector& step, const Vector& of_q,
                           const Vector& of_step) {
  Vector change = add_scaled(of_q, 1, of_step);
  for (const Body& body : model.bodies) {
    const Joint& joint = body.joint;
    if (joint.velocity_count() <= 1) continue;
    const Spatial motion = joint_motion(joint, step);
    const auto [turn, travel] = exponential(motion);
    set_joint_motion(joint,
                     motion_inside({turn.rotation(), travel}, joint_motion(joint, of_q)) +
                         right_jacobian(motion, joint_motion(joint, of_step)),
                     change);
  }
  return change;
}

Vector displacement_bend(const Model& model, const Vector& step, const Vector& of_q,
                         const Vector& of_step, const Vector& along) {
  Vector bend(step.size());
  for (const Body& body : model.bodies) {
    const Joint& joint = body.joint;
    if (joint.velocity_count() <= 1) continue;
    const Spatial motion = joint_motion(joint, step);
    const Spatial way = joint_motion(joint, along);
    const auto [turn, travel] = exponential(motion);
    const Spatial carried = motion_inside({turn.rotation(), travel}, joint_motion(joint, of_q));
    set_joint_motion(joint,
                     cross_motion(carried, right_jacobian(motion, way)) +
                         right_jacobian_rate(motion, joint_motion(joint, of_step), way),
                     bend);
  }
  return bend;
}

Vector step_toward(const Model& model, const Vector& q, const Vector& goal) {
  Vector step(model.velocity_count);
  for (const Body& body : model.bodies) {
    const Joint& joint = body.joint;
    if (!joint.independent()) continue;
    if (joint.velocity_count() == 1) {
      step[joint.v_index] = goal[joint.q_index] - q[joint.q_index];
      continue;
    }
    const Transform gap = inverse(joint_transform(joint, q)) * joint_transform(joint, goal);
    Vec3 turn{0, 0, goal[joint.q_index + 2] - q[joint.q_index + 2]};
    if (joint.has_quaternion()) {
      const int first = joint.quaternion_index();
      const Quaternion between =
          Quaternion::from(q, first).conjugate() * Quaternion::from(goal, first);
      turn = if_negative(between.w, -2, 2) * between.vector;
    }
    set_joint_motion(joint, {gap.translation, turn}, step);
  }
  return step;
}

Vector position_rate(const Model& model, const Vector& q, const Vector& v) {
  Vector rate(q.size());
  for (const Body& body : model.bodies) {
    const Joint& joint = body.joint;
    if (!joint.independent()) continue;
    if (joint.velocity_count() == 1) {
      rate[joint.q_index] = v[joint.v_index];
      continue;
    }
    const Spatial motion = joint_motion(joint, v);
    advance(joint, q, motion, rate);
    if (!joint.has_quaternion()) continue;
    store(Quaternion::from(q, joint.quaternion_index()) * Quaternion{motion.angular, 0}, 0.5, joint,
          rate);
  }
  return rate;
}

Vector position_rate_change(const Model& model, const Vector& q, const Vector& v,
                            const Vector& of_q, const Vector& step, Vector of_v) {
  Vector of_quaternions(q.size());
  for (const Body& body : model.bodies) {
    const Joint& joint = body.joint;
    if (joint.velocity_count() <= 1) continue;
    const auto [travel, spin] = joint_motion(joint, v);
    // A linear velocity is in axes that the step turns.
    const Spatial turned{cross(joint_motion(joint, step).angular, travel)};
    set_joint_motion(joint, joint_motion(joint, of_v) + turned, of_v);
    if (!joint.has_quaternion()) continue;
    store(Quaternion::from(of_q, joint.quaternion_index()) * Quaternion{spin, 0}, 0.5, joint,
          of_quaternions);
  }
  return add_scaled(position_rate(model, q, of_v), 1, of_quaternions);
}

}  // namespace kinescope::dynamics
