#pragma once

#include "kernels/dynamics/algebra.hpp"

namespace kinescope::dynamics {

/// Moments of mass about a frame's origin. Unlike the inertia tensor, they turn and shift as the
/// points of the body do.
struct Inertia {
  Scalar mass{};
  Vec3 first{};   ///< ∫ r dm
  Mat3 second{};  ///< ∫ r rᵀ dm
};

inline Inertia operator+(const Inertia& a, const Inertia& b) {
  return {a.mass + b.mass, a.first + b.first, a.second + b.second};
}

/// The momentum of a velocity.
inline Spatial operator*(const Inertia& inertia, const Spatial& motion) {
  const auto& [x, y, z] = inertia.second;
  const Mat3 tensor{{y.y + z.z, -x.y, -x.z}, {-x.y, x.x + z.z, -y.z}, {-x.z, -y.z, x.x + y.y}};
  return {inertia.mass * motion.linear + cross(motion.angular, inertia.first),
          tensor * motion.angular + cross(inertia.first, motion.linear)};
}

/// The same body, seen from the outer frame.
inline Inertia operator*(const Transform& transform, const Inertia& inertia) {
  const auto& [rotation, shift] = transform;
  const Vec3 turned = rotation * inertia.first;
  const Vec3 first = turned + inertia.mass * shift;
  Mat3 second = rotation * inertia.second * rotation.transposed() + outer(turned, shift) +
                outer(shift, first);
  // Rounding must not make twins of the symmetric entries.
  second.y.x = second.x.y;
  second.z.x = second.x.z;
  second.z.y = second.y.z;
  return {inertia.mass, first, second};
}

}  // namespace kinescope::dynamics
