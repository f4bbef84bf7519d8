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
  // Traced arithmetic on constants is done at once.
  const std::vector<double> parameters = live_parameters(tree);
  const Model model = build_model(tree, {parameters.begin(), parameters.end()});
  Vector matrices;
  for (const Transform& pose : link_poses(model, {q.begin(), q.end()}))
    append_matrix(matrices, pose);
  std::vector<double> values(matrices.size());
  std::ranges::transform(matrices, values.begin(), &Scalar::constant);
  return values;
}

}  // namespace kinescope
