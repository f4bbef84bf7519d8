#include "kernels/dynamics/kinematics.hpp"

#include "kernels/dynamics/joint.hpp"

namespace kinescope::dynamics {

std::vector<Transform> link_poses(const Model& model, const Vector& q) {
  std::vector<Transform> bodies{Transform{}};
  std::vector<Transform> links;
  for (const LinkFrame& link : model.links) {
    // A body's first link comes before its others, and after its parent's first.
    if (link.body == std::ssize(bodies)) {
      const Body& body = model.bodies[link.body];
      bodies.push_back(bodies[body.parent] * body.origin * joint_transform(body.joint, q));
    }
    links.push_back(bodies[link.body] * link.placement);
  }
  return links;
}

Transform link_pose(const Model& model, const Vector& q, int link) {
  return link_poses(model, q)[link];  // What the link does not depend on is pruned.
}

void append_matrix(Vector& values, const Transform& transform) {
  const auto& [x, y, z] = transform.rotation;
  const Vec3& p = transform.translation;
  values.insert(values.end(),
                {x.x, x.y, x.z, p.x, y.x, y.y, y.z, p.y, z.x, z.y, z.z, p.z, 0, 0, 0, 1});
}

}  // namespace kinescope::dynamics
