#pragma once

#include "kernels/dynamics/matrix.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope::dynamics {

/// n×n, by the composite rigid body algorithm. Featherstone, table 6.2.
Matrix mass_matrix(const Model& model, const Vector& q);

/// M = Lᵀ D L, which eliminates leaves first and so fills in none of a tree's zeros. It works on
/// the reduced matrix, so mimic joints need no special case. Featherstone, table 6.3.
class MassFactors {
 public:
  /// Throws Error, naming the joints, if some move no mass.
  MassFactors(const Model& model, const Vector& q);

  /// M⁻¹ forces
  Vector solve(Vector forces) const;
  Matrix inverse() const;

 private:
  Matrix lower_;  ///< L below the diagonal, and 1 / D on it.
};

}  // namespace kinescope::dynamics
