#pragma once

#include "kernels/dynamics/matrix.hpp"

// What the cost kernels and optimal control are both made of. Derivatives by q are in its tangent
// space.
namespace kinescope::dynamics {

/// A cost of one number, with its first two derivatives.
struct Penalty {
  Scalar value{}, slope{}, curvature{};
};

inline Penalty operator+(const Penalty& a, const Penalty& b) {
  return {a.value + b.value, a.slope + b.slope, a.curvature + b.curvature};
}

inline Penalty operator*(const Scalar& weight, const Penalty& a) {
  return {weight * a.value, weight * a.slope, weight * a.curvature};
}

inline Penalty half_square(const Scalar& error) { return {0.5 * error * error, error, 1}; }

/// −log(gap), for a gap up to 1e15. Under `relaxation` it goes on as a parabola, and so is finite
/// past the limit too.
Penalty log_barrier(const Scalar& gap, const Scalar& relaxation);

/// Errors that depend on q, each with a row of derivatives.
struct Residual {
  Vector errors;
  Matrix jacobian;
};

/// An error for each velocity coordinate. Those of a joint with several are its travel in its
/// parent's axes, and the rotation vector that leads from the goal in the goal's axes.
Residual configuration_error(const Model& model, const Vector& q, const Vector& goal);
/// These two are in world axes.
Residual position_error(const Model& model, const Vector& q, int link, const Vec3& target);
Residual centre_of_mass_error(const Model& model, const Vector& q, const Vec3& target);

struct Cost {
  Scalar value;
  Vector gradient;
  Matrix hessian;

  /// Zero, of that many variables.
  explicit Cost(size_t size) : gradient(size), hessian{size, size} {}

  void add(size_t variable, const Penalty& penalty);
  /// ½ Σ weight error², of the first variables. Its Hessian is Gauss-Newton's.
  void add(const Residual& residual, const Vector& weights);
  Vector hessian_diagonal() const;
};

}  // namespace kinescope::dynamics
