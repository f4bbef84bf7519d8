#pragma once

#include "kernels/dynamics/matrix.hpp"

namespace kinescope::dynamics {

/// A symmetric matrix as Lᵀ D L. That eliminates a tree's leaves first, and so fills in none of its
/// mass matrix's zeros. Featherstone, table 6.3.
class Factors {
 public:
  /// It reads the lower triangle.
  explicit Factors(Matrix matrix);

  Vector solve(Vector right_side) const;
  Matrix inverse() const;
  /// 1 / D
  const Scalar& inverse_pivot(size_t k) const { return lower_(k, k); }

 private:
  Matrix lower_;  ///< L below the diagonal, and 1 / D on it.
};

}  // namespace kinescope::dynamics
