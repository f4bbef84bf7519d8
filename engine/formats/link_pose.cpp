#include "engine/formats/link_pose.hpp"

#include "kernels/dynamics/model.hpp"

namespace kinescope::formats {
namespace {

glm::dquat rotation_at(const double* xyzw) {
  return glm::normalize(glm::dquat::wxyz(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

LinkPose joint_pose(const Joint& joint, const double* q) {
  const glm::dquat unturned = glm::identity<glm::dquat>();
  const double* own = q + joint.q_index;
  switch (joint.type) {
    case JointType::revolute:
    case JointType::continuous:
      return {{}, glm::angleAxis(joint_position(joint, q), joint.axis)};
    case JointType::prismatic:
      return {joint_position(joint, q) * joint.axis, unturned};
    case JointType::planar:
      return {dynamics::joint_frame(joint) * glm::dvec3(own[0], own[1], 0),
              glm::angleAxis(own[2], joint.axis)};
    case JointType::spherical:
      return {{}, rotation_at(own)};
    case JointType::floating:
      return {{own[0], own[1], own[2]}, rotation_at(own + 3)};
    default:
      return {{}, unturned};
  }
}

}  // namespace

LinkPoser::LinkPoser(const Link& link)
    : joint_(link.joint), origin_{link.origin.translation, glm::quat_cast(link.origin.rotation)} {}

LinkPose LinkPoser::at(const double* q) const {
  const auto [translation, rotation] = joint_pose(joint_, q);
  return {origin_.translation + origin_.rotation * translation, origin_.rotation * rotation};
}

}  // namespace kinescope::formats
