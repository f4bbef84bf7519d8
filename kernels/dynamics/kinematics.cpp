#include "kernels/dynamics/kinematics.hpp"

namespace kinescope::dynamics {
namespace {

void place_body(const Model& model, const Vector& q, size_t index, std::vector<Transform>& poses) {
  const Body& body = model.bodies[index];
  poses[index] = poses[body.parent] * body.origin * joint_transform(body.joint, q);
}

}  // namespace

std::vector<Transform> body_poses(const Model& model, const Vector& q, int anchor) {
  std::vector<Transform> poses(model.bodies.size());
  for (int i = anchor; i > 0; i = model.bodies[i].parent) {
    const Body& body = model.bodies[i];
    poses[body.parent] = poses[i] * inverse(joint_transform(body.joint, q)) * inverse(body.origin);
  }
  for (int i = 1; i < std::ssize(poses); ++i) {
    if (!model.carries(i, anchor)) place_body(model, q, i, poses);
  }
  return poses;
}

std::vector<Spatial> body_velocities(const Model& model, const Vector& q, const Vector& v) {
  std::vector<Spatial> velocities(model.bodies.size());
  for (size_t i = 1; i < velocities.size(); ++i) {
    const Body& body = model.bodies[i];
    velocities[i] = motion_inside(joint_transform(body.joint, q),
                                  motion_inside(body.origin, velocities[body.parent])) +
                    joint_motion(body.joint, v);
  }
  return velocities;
}

std::vector<Transform> link_poses(const Model& model, const Vector& q) {
  std::vector<Transform> bodies(model.bodies.size());
  std::vector<Transform> links;
  int placed = 0;
  for (const LinkFrame& link : model.links) {
    // Placing a body just before its first link keeps few poses alive.
    while (placed < link.body) place_body(model, q, ++placed, bodies);
    links.push_back(bodies[link.body] * link.placement);
  }
  return links;
}

void append_matrix(Vector& values, const Transform& transform) {
  const auto& [x, y, z] = transform.rotation;
  const Vec3& p = transform.translation;
  values.insert(values.end(),
                {x.x, x.y, x.z, p.x, y.x, y.y, y.z, p.y, z.x, z.y, z.z, p.z, 0, 0, 0, 1});
}

}  // namespace kinescope::dynamics
