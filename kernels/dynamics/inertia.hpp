#pragma once

#include "kernels/dynamics/algebra.hpp"

namespace kinescope::dynamics {

/// A symmetric 3×3 matrix of second moments: ∫ r rᵀ dm, or its rate.
struct Moments {
  Scalar xx{}, xy{}, xz{}, yy{}, yz{}, zz{};

  static Moments upper_of(const Mat3& m) { return {m.x.x, m.x.y, m.x.z, m.y.y, m.y.z, m.z.z}; }
  Mat3 matrix() const { return {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}}; }
  /// The inertia tensor.
  Mat3 tensor() const { return {{yy + zz, -xy, -xz}, {-xy, xx + zz, -yz}, {-xz, -yz, xx + yy}}; }
};

/// Moments of mass about a frame's origin. Unlike the inertia tensor, they turn and shift as the
/// points of the body do.
struct Inertia {
  Scalar mass{};
  Vec3 first{};  ///< ∫ r dm
  Moments second{};

  static Inertia of_point(const Scalar& mass, const Vec3& point) {
    return {mass, mass * point, Moments::upper_of(outer(mass * point, point))};
  }
};

inline Inertia operator+(const Inertia& a, const Inertia& b) {
  return {a.mass + b.mass, a.first + b.first,
          Moments::upper_of(a.second.matrix() + b.second.matrix())};
}

/// The momentum of a velocity.
inline Spatial operator*(const Inertia& inertia, const Spatial& motion) {
  return {inertia.mass * motion.linear + cross(motion.angular, inertia.first),
          inertia.second.tensor() * motion.angular + cross(inertia.first, motion.linear)};
}

/// The same body, seen from the outer frame.
inline Inertia operator*(const Transform& transform, const Inertia& inertia) {
  const auto& [rotation, shift] = transform;
  const Vec3 turned = rotation * inertia.first;
  const Vec3 first = turned + inertia.mass * shift;
  return {inertia.mass, first,
          Moments::upper_of(rotation * inertia.second.matrix() * rotation.transposed() +
                            outer(turned, shift) + outer(shift, first))};
}

/// The sum of the forces `field` x at points r, from Σ x and Σ x rᵀ.
inline Spatial force_of_field(const Mat3& field, const Vec3& sum, const Mat3& moments) {
  const Mat3 spread = field * moments;
  return {field * sum, {spread.z.y - spread.y.z, spread.x.z - spread.z.x, spread.y.x - spread.x.y}};
}

/// The force that gives a body a spatial acceleration.
inline Spatial force_for(const Inertia& inertia, const Spatial& velocity,
                         const Spatial& acceleration) {
  return inertia * acceleration + cross_force(velocity, inertia * velocity);
}

}  // namespace kinescope::dynamics
