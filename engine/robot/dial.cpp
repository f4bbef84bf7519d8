#include "engine/robot/dial.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

namespace kinescope {
namespace {

/// Which of roll, pitch and yaw the dial is, if it is part of a quaternion.
std::optional<int> euler_axis(const Joint& joint, const Coordinate& coordinate) {
  if (!joint.has_quaternion() || coordinate.is_length) return std::nullopt;
  return coordinate.index - (joint.v_index + joint.velocity_count() - 3);
}

glm::dvec3 euler_angles(const Joint& joint, std::span<const double> q) {
  const auto xyzw = q.subspan(joint.quaternion_index());
  return glm::eulerAngles(glm::normalize(glm::dquat::wxyz(xyzw[3], xyzw[0], xyzw[1], xyzw[2])));
}

}  // namespace

double Dial::read(const Tree& tree, std::span<const double> q) const {
  const Joint& joint = tree.links[link].joint;
  if (const auto axis = euler_axis(joint, coordinate)) return euler_angles(joint, q)[*axis];
  return q[joint.q_index + coordinate.index - joint.v_index];
}

void Dial::write(const Tree& tree, std::span<double> q, double value) const {
  const Joint& joint = tree.links[link].joint;
  const auto axis = euler_axis(joint, coordinate);
  if (!axis) {
    q[joint.q_index + coordinate.index - joint.v_index] = value;
    return;
  }
  glm::dvec3 angles = euler_angles(joint, q);
  angles[*axis] = value;
  const glm::dquat turn(angles);
  std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, &q[joint.quaternion_index()]);
}

std::vector<Dial> dials_of(const Tree& tree, std::span<const Limits> all_limits,
                           std::span<const int> joints) {
  constexpr double steepest_pitch = 1.55;  // At a right angle, roll and yaw are one.
  std::vector<Dial> dials;
  for (const int& link : joints) {
    for (const Coordinate& coordinate : velocity_coordinates(tree, {&link, 1})) {
      const bool is_pitch = euler_axis(tree.links[link].joint, coordinate) == 1;
      const double reach = coordinate.is_length ? 2 : is_pitch ? steepest_pitch : std::numbers::pi;
      const Limits& limits = all_limits[coordinate.index];
      const double middle = std::clamp(0.0, limits.lower, limits.upper);
      dials.push_back({coordinate, link, limits.lower > -unlimited ? limits.lower : middle - reach,
                       limits.upper < unlimited ? limits.upper : middle + reach});
    }
  }
  return dials;
}

std::vector<double> randomised(const Tree& tree, std::span<const Dial> dials, std::vector<double> q,
                               std::mt19937& random) {
  std::uniform_real_distribution share(0.2, 0.8);
  for (const Dial& dial : dials) {
    if (tree.links[dial.link].joint.type == JointType::floating) continue;
    dial.write(tree, q, std::lerp(dial.low, dial.high, share(random)));
  }
  return q;
}

}  // namespace kinescope
