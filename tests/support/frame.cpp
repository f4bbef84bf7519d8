#include "tests/support/frame.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "engine/robot/coordinates.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope::test {

Frame::Frame(const std::string& robot_name, std::string_view link_name, unsigned seed)
    : robot(load_robot(robot_name, {.visuals = false})),
      link(find_link(robot, link_name)),
      kernel_(find_kernel("pose").prepare({robot.tree, link}, {})),
      random_(seed) {}

std::vector<double> Frame::matrices(const std::vector<double>& q) const {
  const size_t rows = q.size() / robot.home.size();
  std::vector<double> poses(16 * rows);
  kernel_->run({std::array<const void*, 1>{q.data()}, std::array<void*, 1>{poses.data()}, rows});
  return poses;
}

Placement Frame::at(const std::vector<double>& q) const { return placement_of(matrices(q)); }

std::vector<double> Frame::random_configuration() {
  std::vector<double> q = robot.home;
  for (const int moved : robot.tree.independent_joints()) {
    const Joint& joint = robot.tree.links[moved].joint;
    if (joint.velocity_count() > 1) continue;
    const Limits& limits = robot.limits[joint.v_index];
    const bool is_free = limits.upper == unlimited;
    q[joint.q_index] = std::uniform_real_distribution(is_free ? -3 : limits.lower,
                                                      is_free ? 3 : limits.upper)(random_);
  }
  return q;
}

bool Frame::is_within_limits(std::span<const double> q) const {
  return std::ranges::equal(clamped(robot.tree, robot.limits, {q.begin(), q.end()}), q);
}

Placement placement_of(std::span<const double> matrix) {
  const glm::dmat4 pose = glm::transpose(glm::make_mat4(matrix.data()));
  return {glm::dmat3(pose), glm::dvec3(pose[3])};
}

double distance_between(const Placement& a, const Placement& b) {
  return glm::distance(a.translation, b.translation);
}

double angle_between(const Placement& a, const Placement& b) {
  const glm::dquat turn = glm::quat_cast(glm::transpose(a.rotation) * b.rotation);
  return 2 * std::atan2(std::hypot(turn.x, turn.y, turn.z), std::abs(turn.w));
}

double largest_gap(std::span<const double> a, std::span<const double> b) {
  double largest = 0;
  for (size_t k = 0; k < a.size(); ++k) {
    if (!(std::abs(a[k] - b[k]) <= largest) && !std::isnan(largest))
      largest = std::abs(a[k] - b[k]);
  }
  return largest;
}

}  // namespace kinescope::test
