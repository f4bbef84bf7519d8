#pragma once

#include <bit>

#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

using Six = std::array<Scalar, 6>;

inline Six six_of(const Spatial& spatial) { return std::bit_cast<Six>(spatial); }
inline Spatial spatial_of(const Six& parts) { return std::bit_cast<Spatial>(parts); }

/// A symmetric map from motions to forces, which need not be a rigid body's inertia.
struct SpatialMatrix {
  std::array<Six, 6> rows{};

  /// It asks for the lower triangle.
  template <class Entry>
  static SpatialMatrix symmetric(const Entry& entry) {
    SpatialMatrix matrix;
    for (size_t i = 0; i < 6; ++i) {
      for (size_t j = 0; j <= i; ++j) matrix.rows[i][j] = matrix.rows[j][i] = entry(i, j);
    }
    return matrix;
  }

  static SpatialMatrix of(const Inertia& inertia) {
    return symmetric([&](size_t i, size_t j) {
      Six unit;
      unit[j] = 1;
      return six_of(inertia * spatial_of(unit))[i];
    });
  }
};

inline SpatialMatrix operator+(const SpatialMatrix& a, const SpatialMatrix& b) {
  return SpatialMatrix::symmetric([&](size_t i, size_t j) { return a.rows[i][j] + b.rows[i][j]; });
}

inline Spatial operator*(const SpatialMatrix& matrix, const Spatial& motion) {
  Six force;
  for (size_t i = 0; i < 6; ++i) force[i] = dot(spatial_of(matrix.rows[i]), motion);
  return spatial_of(force);
}

/// Seen from the outer frame: its columns move as forces do, and then its rows.
inline SpatialMatrix operator*(const Transform& transform, SpatialMatrix matrix) {
  for (int side = 0; side < 2; ++side) {
    const SpatialMatrix before = matrix;
    for (size_t j = 0; j < 6; ++j) {
      const Six column = six_of(move_force(transform, spatial_of(before.rows[j])));
      for (size_t i = 0; i < 6; ++i) matrix.rows[i][j] = column[i];
    }
  }
  return SpatialMatrix::symmetric([&](size_t i, size_t j) { return matrix.rows[i][j]; });
}

/// What resists acceleration, beyond the robot's own inertia. A damper c that is stepped implicitly
/// over a time h comes to an inertia of h c.
struct AddedInertia {
  Vector on_coordinates;
  std::vector<SpatialMatrix> on_bodies;

  explicit AddedInertia(const Model& model)
      : on_coordinates(model.velocity_count), on_bodies(model.bodies.size()) {}
};

}  // namespace kinescope::dynamics
