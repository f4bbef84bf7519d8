#include "kernels/dynamics/tree.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>

namespace kinescope {
namespace {

struct JointTraits {
  std::string_view name;
  int position_count;
  int velocity_count;
};

const JointTraits& traits(JointType type) {
  static constexpr std::array<JointTraits, 8> table{{{"fixed", 0, 0},
                                                     {"revolute", 1, 1},
                                                     {"continuous", 1, 1},
                                                     {"prismatic", 1, 1},
                                                     {"planar", 3, 3},
                                                     {"spherical", 4, 3},
                                                     {"floating", 7, 6},
                                                     {"cartesian", 3, 3}}};
  return table[static_cast<size_t>(type)];
}

template <class Predicate>
std::vector<int> links_where(const std::vector<Link>& links, Predicate wanted) {
  std::vector<int> found;
  for (int i = 0; i < std::ssize(links); ++i) {
    if (wanted(links[i])) found.push_back(i);
  }
  return found;
}

std::optional<int> first(const std::vector<int>& found) {
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace

Placement operator*(const Placement& outer, const Placement& inner) {
  return {outer.rotation * inner.rotation, outer.rotation * inner.translation + outer.translation};
}

Placement inverse(const Placement& placement) {
  const glm::dmat3 back = glm::transpose(placement.rotation);
  return {back, -(back * placement.translation)};
}

glm::dmat3 rotation_from_rpy(const glm::dvec3& roll_pitch_yaw) {
  return glm::mat3_cast(glm::dquat(roll_pitch_yaw));
}

std::string_view to_string(JointType type) { return traits(type).name; }
int Joint::position_count() const { return traits(type).position_count; }
int Joint::velocity_count() const { return traits(type).velocity_count; }

void Tree::number_coordinates() {
  position_count = velocity_count = 0;
  for (const int link : independent_joints()) {
    Joint& joint = links[link].joint;
    joint.q_index = position_count;
    joint.v_index = velocity_count;
    position_count += joint.position_count();
    velocity_count += joint.velocity_count();
  }
  for (Link& link : links) {
    if (!link.joint.mimic) continue;
    const Joint& leader = links[link.joint.mimic->leader].joint;
    link.joint.q_index = leader.q_index;
    link.joint.v_index = leader.v_index;
  }
}

std::optional<int> Tree::find_link(std::string_view name) const {
  return first(links_where(links, [&](const Link& link) { return link.name == name; }));
}

std::optional<int> Tree::find_joint(std::string_view name) const {
  return first(links_where(links, [&](const Link& link) { return link.joint.name == name; }));
}

std::vector<int> Tree::independent_joints() const {
  return links_where(links, [](const Link& link) { return link.joint.independent(); });
}

std::vector<int> Tree::children(int link) const {
  return links_where(links, [&](const Link& other) { return other.parent == link; });
}

bool Tree::floats() const {
  return std::ranges::any_of(
      links, [](const Link& link) { return link.joint.type == JointType::floating; });
}

std::vector<double> Tree::neutral_configuration() const {
  std::vector<double> q(position_count);
  for (const int link : independent_joints()) {
    const Joint& joint = links[link].joint;
    if (joint.has_quaternion()) q[joint.q_index + joint.position_count() - 1] = 1;
  }
  return q;
}

}  // namespace kinescope
