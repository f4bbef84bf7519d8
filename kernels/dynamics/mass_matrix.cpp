#include "kernels/dynamics/mass_matrix.hpp"

#include <algorithm>

namespace kinescope::dynamics {
namespace {

/// Adds to the upper triangle.
template <class Kind>
void add_inertias(const Model& model, const Vector& q, std::vector<Kind> composites, Matrix& mass) {
  const std::vector<Body>& bodies = model.bodies;
  std::vector<Transform> joints;
  joints.reserve(bodies.size());
  for (const Body& body : bodies) joints.push_back(joint_transform(body.joint, q));
  for (size_t i = bodies.size() - 1; i > 0; --i) {
    for (const Axis& axis : axes_of(bodies[i].joint)) {
      const int column = axis.coordinate;
      Spatial force = composites[i] * axis.motion;
      // Each joint on the way to the root feels the force that accelerates this axis.
      for (size_t j = i; j > 0; j = bodies[j].parent) {
        for (const Axis& other : axes_of(bodies[j].joint)) {
          const int row = other.coordinate;
          if (j == i && row > column) continue;
          const bool is_twice = j != i && row == column;  // A follower, and its leader above it.
          mass(std::min(row, column), std::max(row, column)) +=
              (is_twice ? 2 : 1) * dot(other.motion, force);
        }
        force = move_force(bodies[j].origin, move_force(joints[j], force));
      }
    }
    Kind& parent = composites[bodies[i].parent];
    parent = parent + bodies[i].origin * (joints[i] * composites[i]);
  }
}

}  // namespace

Matrix mass_matrix(const Model& model, const Vector& q) {
  return mass_matrix(model, q, AddedInertia(model));
}

Matrix mass_matrix(const Model& model, const Vector& q, const AddedInertia& added) {
  const size_t freedoms = model.velocity_count;
  Matrix mass{freedoms, freedoms};
  for (size_t k = 0; k < freedoms; ++k) mass(k, k) = added.on_coordinates[k];
  for (const auto& [coordinate, motion, body] : model.axes) {
    mass(coordinate, coordinate) += model.bodies[body].rotor_inertia * dot(motion, motion);
  }
  add_inertias(model, q, regrouped_inertias(model), mass);
  add_inertias(model, q, added.on_bodies, mass);
  return std::move(mass).with_upper_mirrored();
}

}  // namespace kinescope::dynamics
