#pragma once

#include "kernels/dynamics/matrix.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// The articulated body algorithm for a robot at rest, with no mimic joints. Featherstone,
/// table 7.1. It never subtracts one composite inertia from another, so in f32 it is far more
/// accurate than MassFactors for a heavy robot on a light base.
class ArticulatedInertias {
 public:
  ArticulatedInertias(const Model& model, const Vector& q);

  /// M⁻¹ forces
  Vector solve(Vector forces) const;
  Matrix inverse() const;

 private:
  /// One coordinate of a joint. They are freed one after another, as if they were joints in a row.
  struct Pivot {
    int coordinate;
    Spatial axis;
    Spatial ratios;  ///< U / D
    Scalar inverse;  ///< 1 / D
  };

  const Model& model_;
  std::vector<Transform> joints_;
  std::vector<std::vector<Pivot>> pivots_;  ///< For each body.
};

}  // namespace kinescope::dynamics
