#include "engine/robot/summary.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

#include "kernels/dynamics/kinematics.hpp"

namespace kinescope {

void Bounds::include(const glm::dvec3& point) {
  low = glm::min(low, point);
  high = glm::max(high, point);
}

double total_mass(const Tree& tree) {
  double mass = 0;
  for (const Link& link : tree.links) mass += link.inertial.mass;
  return mass;
}

int mover_of(const Tree& tree, int link) {
  while (link > 0 && tree.links[link].joint.type == JointType::fixed)
    link = tree.links[link].parent;
  return link;
}

Bounds visual_bounds(const Robot& robot, std::span<const double> link_poses) {
  Bounds bounds;
  for (const Shape& shape : robot.visuals) {
    const glm::dmat4 transposed = glm::make_mat4(&link_poses[16 * shape.link]);
    for (const Vertex& vertex : shape.vertices)
      bounds.include(glm::dvec4(vertex.position, 1) * transposed);
  }
  return bounds;
}

std::vector<double> link_poses_at(const Tree& tree, std::span<const double> q) {
  using namespace dynamics;
  Vector matrices;
  for (const Transform& pose : link_poses(constant_model(tree), {q.begin(), q.end()}))
    append_matrix(matrices, pose);
  return constants_of(matrices);
}

Placement placement_in(std::span<const double> link_poses, int link) {
  const glm::dmat4 pose = glm::transpose(glm::make_mat4(&link_poses[size_t{16} * link]));
  return {glm::dmat3(pose), pose[3]};
}

}  // namespace kinescope
