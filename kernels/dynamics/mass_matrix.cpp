#include "kernels/dynamics/mass_matrix.hpp"

#include <algorithm>

#include "kernels/dynamics/joint.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::dynamics {
namespace {

void check_masses(const Model& model, const Matrix& mass) {
  std::string massless;
  for (const Body& body : model.bodies) {
    const std::vector<Axis> axes = axes_of(body.joint);
    const auto is_massless = [&](const Axis& axis) {
      return mass(axis.coordinate, axis.coordinate).is(0);
    };
    if (body.joint.independent() && std::ranges::any_of(axes, is_massless)) {
      massless += (massless.empty() ? "" : ", ") + body.joint.name;
    }
  }
  if (massless.empty()) return;
  throw Error(
      "These joints move no mass, so their accelerations have no value: {}. Give their links an "
      "<inertial>, or give them a --rotor-inertia.",
      massless);
}

}  // namespace

Matrix mass_matrix(const Model& model, const Vector& q) {
  const std::vector<Body>& bodies = model.bodies;
  std::vector<Inertia> composites(bodies.size());
  Matrix mass(model.velocity_count, model.velocity_count);
  for (size_t i = bodies.size() - 1; i > 0; --i) {
    composites[i] = composites[i] + bodies[i].inertia;
    for (const auto& [row, motion] : axes_of(bodies[i].joint)) {
      Spatial force = composites[i] * motion;
      mass(row, row) += bodies[i].rotor_inertia * dot(motion, motion);
      // Each joint on the way to the root feels the force that accelerates this axis.
      for (size_t j = i; j > 0; j = bodies[j].parent) {
        for (const auto& [column, other] : axes_of(bodies[j].joint)) {
          if (j == i && column > row) continue;
          const bool is_twice = j != i && column == row;  // A follower, and its leader above it.
          mass(std::max(row, column), std::min(row, column)) +=
              (is_twice ? 2 : 1) * dot(other, force);
        }
        force =
            move_force(bodies[j].origin, move_force(joint_transform(bodies[j].joint, q), force));
      }
    }
    Inertia& parent = composites[bodies[i].parent];
    parent = parent + bodies[i].origin * (joint_transform(bodies[i].joint, q) * composites[i]);
  }
  for (int row = 0; row < model.velocity_count; ++row) {
    for (int column = 0; column < row; ++column) mass(column, row) = mass(row, column);
  }
  return mass;
}

MassFactors::MassFactors(const Model& model, const Vector& q) : lower_(mass_matrix(model, q)) {
  check_masses(model, lower_);
  for (size_t k = lower_.columns; k-- > 0;) {
    lower_(k, k) = 1 / lower_(k, k);
    for (size_t i = k; i-- > 0;) {
      const Scalar ratio = lower_(k, i) * lower_(k, k);
      for (size_t j = 0; j <= i; ++j) lower_(i, j) += -ratio * lower_(k, j);
      lower_(k, i) = ratio;
    }
  }
}

Vector MassFactors::solve(Vector forces) const {
  for (size_t i = forces.size(); i-- > 0;) {
    for (size_t j = 0; j < i; ++j) forces[j] += -lower_(i, j) * forces[i];
  }
  for (size_t i = 0; i < forces.size(); ++i) {
    forces[i] = forces[i] * lower_(i, i);
    for (size_t j = 0; j < i; ++j) forces[i] += -lower_(i, j) * forces[j];
  }
  return forces;
}

Matrix MassFactors::inverse() const {
  // L M⁻¹ = D⁻¹ L⁻ᵀ is upper triangular, so each row follows from the rows above it.
  Matrix inverse(lower_.columns, lower_.columns);
  for (size_t i = 0; i < inverse.columns; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      Scalar sum = j == i ? lower_(i, i) : 0;
      for (size_t k = 0; k < i; ++k) sum += -lower_(i, k) * inverse(k, j);
      inverse(i, j) = inverse(j, i) = sum;
    }
  }
  return inverse;
}

}  // namespace kinescope::dynamics
