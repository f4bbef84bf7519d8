#pragma once

#include <glm/mat3x3.hpp>

#include <array>

#include "kernels/trace/scalar.hpp"

// Three-dimensional algebra on traced numbers. Zeros and ones cost nothing, so the general
// formulas serve every special case.

namespace kinescope::dynamics {

using trace::Scalar;
using trace::Vector;

struct Vec3 {
  Scalar x{}, y{}, z{};

  static Vec3 from(const glm::dvec3& v) { return {v.x, v.y, v.z}; }
  static Vec3 from(const Vector& values, size_t first) {
    return {values[first], values[first + 1], values[first + 2]};
  }
  void store(Vector& values, size_t first) const {
    values[first] = x;
    values[first + 1] = y;
    values[first + 2] = z;
  }
};

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return a + -b; }
inline Vec3 operator*(const Scalar& s, const Vec3& a) { return {s * a.x, s * a.y, s * a.z}; }
inline Scalar dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// By rows. The default is zero.
struct Mat3 {
  Vec3 x{}, y{}, z{};

  static Mat3 identity() { return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; }
  Mat3 transposed() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
};

inline Mat3 operator+(const Mat3& a, const Mat3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator*(const Mat3& m, const Vec3& v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

inline Mat3 operator*(const Mat3& a, const Mat3& b) {
  const Mat3 columns = b.transposed();
  return {columns * a.x, columns * a.y, columns * a.z};
}

/// a bᵀ
inline Mat3 outer(const Vec3& a, const Vec3& b) { return {a.x * b, a.y * b, a.z * b}; }

inline Mat3 rotation_about_z(const Scalar& angle) {
  const Scalar c = cos(angle);
  const Scalar s = sin(angle);
  return {{c, -s, 0}, {s, c, 0}, {0, 0, 1}};
}

struct Quaternion {
  Vec3 vector{};
  Scalar w = 1;

  /// From xyzw.
  static Quaternion from(const Vector& values, size_t first) {
    return {Vec3::from(values, first), values[first + 3]};
  }
  Quaternion conjugate() const { return {-vector, w}; }

  /// The quaternion may have any length but zero.
  Mat3 rotation() const {
    const auto& [x, y, z] = vector;
    const Vec3 s = (2 / (dot(vector, vector) + w * w)) * vector;
    return {{1 - y * s.y - z * s.z, x * s.y - w * s.z, x * s.z + w * s.y},
            {x * s.y + w * s.z, 1 - x * s.x - z * s.z, y * s.z - w * s.x},
            {x * s.z - w * s.y, y * s.z + w * s.x, 1 - x * s.x - y * s.y}};
  }
};

inline Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.vector + b.w * a.vector + cross(a.vector, b.vector),
          a.w * b.w - dot(a.vector, b.vector)};
}

/// Where a frame sits in another: x_outer = rotation * x_inner + translation.
struct Transform {
  Mat3 rotation = Mat3::identity();
  Vec3 translation{};
};

inline Transform operator*(const Transform& outer, const Transform& inner) {
  return {outer.rotation * inner.rotation, outer.rotation * inner.translation + outer.translation};
}

inline Vec3 operator*(const Transform& transform, const Vec3& point) {
  return transform.rotation * point + transform.translation;
}

inline Transform inverse(const Transform& transform) {
  const Mat3 back = transform.rotation.transposed();
  return {back, -(back * transform.translation)};
}

/// A velocity, an acceleration, or a force with its moment.
struct Spatial {
  Vec3 linear{};
  Vec3 angular{};
};

inline Spatial operator+(const Spatial& a, const Spatial& b) {
  return {a.linear + b.linear, a.angular + b.angular};
}

inline Spatial operator*(const Scalar& s, const Spatial& a) {
  return {s * a.linear, s * a.angular};
}

/// The power of a force along a motion.
inline Scalar dot(const Spatial& a, const Spatial& b) {
  return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

// A motion and a force, seen from the outer frame.
inline Spatial move_motion(const Transform& transform, const Spatial& motion) {
  const Vec3 angular = transform.rotation * motion.angular;
  return {transform.rotation * motion.linear + cross(transform.translation, angular), angular};
}

inline Spatial move_force(const Transform& transform, const Spatial& force) {
  const Vec3 linear = transform.rotation * force.linear;
  return {linear, transform.rotation * force.angular + cross(transform.translation, linear)};
}

/// A motion of the outer frame, seen from the inner.
inline Spatial motion_inside(const Transform& transform, const Spatial& motion) {
  const Mat3 back = transform.rotation.transposed();
  return {back * (motion.linear + cross(motion.angular, transform.translation)),
          back * motion.angular};
}

/// a + scale b
inline Vector add_scaled(Vector a, const Scalar& scale, const Vector& b) {
  for (size_t k = 0; k < a.size(); ++k) a[k] += scale * b[k];
  return a;
}

inline Vector scaled(const Scalar& scale, const Vector& a) {
  return add_scaled(Vector(a.size()), scale, a);
}

inline Vector joined(std::initializer_list<Vector> parts) {
  Vector all;
  for (const Vector& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// How fast a motion and a force change when they are carried along at `velocity`.
inline Spatial cross_motion(const Spatial& velocity, const Spatial& motion) {
  return {cross(velocity.angular, motion.linear) + cross(velocity.linear, motion.angular),
          cross(velocity.angular, motion.angular)};
}

inline Spatial cross_force(const Spatial& velocity, const Spatial& force) {
  return {cross(velocity.angular, force.linear),
          cross(velocity.angular, force.angular) + cross(velocity.linear, force.linear)};
}

}  // namespace kinescope::dynamics
