#include "kernels/trajectory/tangent.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {
namespace {

/// `state` comes with its q.
void set_rates(const Joint& joint, const Vector& dq, const Vector& ddq, State& state) {
  const int first = joint.q_index;
  if (joint.velocity_count() == 1) {
    state.v[joint.v_index] = dq[first];
    state.a[joint.v_index] = ddq[first];
    return;
  }
  const auto straight = [&](const Vector& of) {
    if (joint.type == JointType::spherical) return Vec3{};
    return Vec3{of[first], of[first + 1], joint.type == JointType::planar ? 0 : of[first + 2]};
  };
  const Mat3 back = joint_transform(joint, state.q).rotation.transposed();
  Spatial velocity{back * straight(dq), {0, 0, dq[first + 2]}};
  Vec3 spin_rate{0, 0, ddq[first + 2]};
  if (joint.has_quaternion()) {
    const int at = joint.quaternion_index();
    const Quaternion turn = Quaternion::from(state.q, at);
    const Scalar square = dot(turn.vector, turn.vector) + turn.w * turn.w;
    const Quaternion once = turn.conjugate() * Quaternion::from(dq, at);
    const Quaternion twice = turn.conjugate() * Quaternion::from(ddq, at);
    velocity.angular = (2 / square) * once.vector;
    spin_rate = (2 / square) * (twice.vector - once.w * velocity.angular);
    // One that is of unit length already keeps its bits.
    const Scalar scale = if_negative(abs(square - 1) - 1e-15, 1, 1 / sqrt(square));
    for (int k = at; k < at + 4; ++k) state.q[k] = scale * state.q[k];
  }
  set_joint_motion(joint, velocity, state.v);
  set_joint_motion(
      joint, {back * straight(ddq) - cross(velocity.angular, velocity.linear), spin_rate}, state.a);
}

}  // namespace

State tangent_state(const Tree& tree, const Vector& q, const Vector& dq, const Vector& ddq) {
  State state{q, Vector(tree.velocity_count), Vector(tree.velocity_count)};
  for (const int link : tree.independent_joints())
    set_rates(tree.links[link].joint, dq, ddq, state);
  return state;
}

Vector tangent_velocity(const Model& model, const Vector& q, const Vector& dq) {
  State state{q, Vector(model.velocity_count), Vector(model.velocity_count)};
  for (const Body& body : model.bodies) {
    if (body.joint.independent()) set_rates(body.joint, dq, Vector(q.size()), state);
  }
  return state.v;
}

Tangents::Tangents(const Tree& tree) {
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    if (joint.velocity_count() == 1) {
      plain_.emplace_back(joint.q_index, joint.v_index);
    } else {
      compound_.push_back(joint);
    }
  }
}

void Tangents::convert(std::span<double> q, std::span<const double> dq, std::span<const double> ddq,
                       std::span<double> v, std::span<double> a) const {
  for (const auto& [from, to] : plain_) {
    v[to] = dq[from];
    a[to] = ddq[from];
  }
  for (const Joint& joint : compound_) {
    const auto own = [&](std::span<const double> all) {
      const auto first = all.begin() + joint.q_index;
      return Vector(first, first + joint.position_count());
    };
    State state{own(q), Vector(joint.velocity_count()), Vector(joint.velocity_count())};
    set_rates({.type = joint.type}, own(dq), own(ddq), state);
    std::ranges::transform(state.q, &q[joint.q_index], &Scalar::constant);
    std::ranges::transform(state.v, &v[joint.v_index], &Scalar::constant);
    std::ranges::transform(state.a, &a[joint.v_index], &Scalar::constant);
  }
}

void align_quaternions(const Tree& tree, std::span<const double> before, std::span<double> q) {
  for (const Link& link : tree.links) {
    if (!link.joint.has_quaternion()) continue;
    const int at = link.joint.quaternion_index();
    const std::span<double> own = q.subspan(at, 4);
    if (std::inner_product(own.begin(), own.end(), &before[at], 0.0) >= 0) continue;
    std::ranges::transform(own, own.begin(), std::negate());
  }
}

}  // namespace kinescope::dynamics
