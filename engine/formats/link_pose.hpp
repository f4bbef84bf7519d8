#pragma once

#include <glm/gtc/quaternion.hpp>

#include "kernels/dynamics/tree.hpp"

namespace kinescope::formats {

struct LinkPose {
  glm::dvec3 translation;
  glm::dquat rotation;
};

/// A link's frame in its parent's, as /tf and glTF give it.
class LinkPoser {
 public:
  explicit LinkPoser(const Link& link);

  /// A hinge's rotation changes smoothly, and never flips its sign.
  LinkPose at(const double* q) const;

 private:
  Joint joint_;
  LinkPose origin_;
};

/// Of a hinge or slider, which may follow another.
inline double joint_position(const Joint& joint, const double* q) {
  return joint.mimic ? joint.mimic->multiplier * q[joint.q_index] + joint.mimic->offset
                     : q[joint.q_index];
}

}  // namespace kinescope::formats
