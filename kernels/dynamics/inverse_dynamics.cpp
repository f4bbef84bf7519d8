#include "kernels/dynamics/inverse_dynamics.hpp"

#include "kernels/dynamics/kinematics.hpp"

// The classical form, after Khalil and Dombre (Modeling, Identification and Control of Robots,
// chapter 9). It needs no linear velocities, and so less arithmetic than the spatial form.

namespace kinescope::dynamics {
namespace {

/// How a body moves, in its own frame.
struct Motion {
  Vec3 omega{};
  Vec3 alpha{};
  Vec3 acceleration{};  ///< Of the origin, less gravity.

  /// [alpha]× + [omega]×², which gives the acceleration of a point relative to the origin.
  Mat3 tensor() const {
    const auto& [x, y, z] = omega;
    return {{-y * y - z * z, x * y - alpha.z, x * z + alpha.y},
            {x * y + alpha.z, -x * x - z * z, y * z - alpha.x},
            {x * z - alpha.y, y * z + alpha.x, -x * x - y * y}};
  }
};

/// Newton's and Euler's equations, about the body's origin.
Spatial force_for(const Inertia& inertia, const Motion& motion) {
  const auto [force, moment] =
      force_of_field(motion.tensor(), inertia.first, inertia.second.matrix());
  return {inertia.mass * motion.acceleration + force,
          moment + cross(inertia.first, motion.acceleration)};
}

/// Depth-first, so that few values are alive at once.
struct Recursion {
  const Model& model;
  const Vector& q;
  const Vector& v;
  const Vector& a;
  const BodyForces& external;
  std::vector<Inertia> inertias = regrouped_inertias(model);
  Vector tau = Vector(model.velocity_count);

  /// The force that the parent exerts on a body and all beyond it, in the parent's frame.
  Spatial drive(int index, const Motion& parent) {
    const Body& body = model.bodies[index];
    const Transform joint = joint_transform(body.joint, q);
    const Vec3 offset = body.origin.translation + body.origin.rotation * joint.translation;
    // Two sparse rotations cost less than their product.
    const auto inward = [&](const Vec3& x) {
      return joint.rotation.transposed() * (body.origin.rotation.transposed() * x);
    };
    const auto outward = [&](const Vec3& x) { return body.origin.rotation * (joint.rotation * x); };

    const Spatial rate = joint_motion(body.joint, v);
    const Spatial change = joint_motion(body.joint, a);
    const Vec3 carried = inward(parent.omega);
    const Motion motion{
        .omega = carried + rate.angular,
        .alpha = inward(parent.alpha) + cross(carried, rate.angular) + change.angular,
        .acceleration = inward(parent.acceleration + parent.tensor() * offset) +
                        cross(2 * carried + rate.angular, rate.linear) + change.linear};

    Spatial force = force_for(inertias[index], motion) + -1 * external[index];
    for (const int child : body.children) force = force + drive(child, motion);
    add_joint_force(body.joint, force, tau);
    add_joint_force(body.joint,
                    {body.rotor_inertia * change.linear, body.rotor_inertia * change.angular}, tau);

    const Vec3 linear = outward(force.linear);
    return {linear, outward(force.angular) + cross(offset, linear)};
  }
};

}  // namespace

BodyForces body_forces(const Model& model, const Vector& q,
                       const std::vector<ExternalWrench>& wrenches) {
  if (wrenches.empty()) return {};
  const std::vector<Transform> poses = body_poses(model, q);
  BodyForces forces(poses.size());
  for (const auto& [link, wrench] : wrenches) {
    const auto& [body, placement] = model.links[link];
    const Spatial turned = move_force({poses[body].rotation.transposed()}, wrench);
    forces[body] = forces[body] + move_force({.translation = placement.translation}, turned);
  }
  return forces;
}

Vector inverse_dynamics(const Model& model, const Vector& q, const Vector& v, const Vector& a,
                        BodyForces external) {
  external.resize(model.bodies.size());
  Recursion recursion{model, q, v, a, external};
  for (const int root : model.bodies.front().children) {
    recursion.drive(root, {.acceleration = -model.gravity});
  }
  return recursion.tau;
}

}  // namespace kinescope::dynamics
