#pragma once

#include <variant>

#include "kernels/dynamics/articulated.hpp"
#include "kernels/dynamics/factors.hpp"

namespace kinescope::dynamics {

/// How the mass matrix is inverted. These are the values of Tuning::method.
enum Method { factors, aba };

/// Factors take less work for an arm, and only they can follow mimic joints.
Method usual_method(const Tree& tree);

/// Throws Error, naming the joints, if some move no mass: the mass matrix has no inverse then.
void check_masses(const Tree& tree);

class InverseMass {
 public:
  /// Throws Error for ABA on a robot with mimic joints.
  InverseMass(const Model& model, const Vector& q, Method method, const AddedInertia& added);
  InverseMass(const Model& model, const Vector& q, Method method)
      : InverseMass(model, q, method, AddedInertia(model)) {}

  /// M⁻¹ forces
  Vector solve(Vector forces) const;
  /// The same for several, in place.
  void solve_each(std::span<Vector> columns) const;
  /// Takes some work, to make each later solve take far less.
  void prepare_for_columns();
  Matrix matrix();

 private:
  const Model& model_;
  const Vector& q_;
  std::variant<Factors, ArticulatedInertias> way_;
};

/// (J M⁻¹ Jᵀ)⁻¹ for a link's Jacobian: the inertia that a wrench there meets.
Matrix operational_inertia(const Model& model, const InverseMass& mass, const Vector& q, int link);

}  // namespace kinescope::dynamics
