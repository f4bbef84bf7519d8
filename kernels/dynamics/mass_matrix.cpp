#include "kernels/dynamics/mass_matrix.hpp"

#include <algorithm>

namespace kinescope::dynamics {

Matrix mass_matrix(const Model& model, const Vector& q) {
  const std::vector<Body>& bodies = model.bodies;
  std::vector<Inertia> composites = regrouped_inertias(model);
  const size_t freedoms = model.velocity_count;
  Matrix mass{freedoms, freedoms};
  for (size_t i = bodies.size() - 1; i > 0; --i) {
    for (const Axis& axis : axes_of(bodies[i].joint)) {
      const int column = axis.coordinate;
      Spatial force = composites[i] * axis.motion;
      mass(column, column) += bodies[i].rotor_inertia * dot(axis.motion, axis.motion);
      // Each joint on the way to the root feels the force that accelerates this axis.
      for (size_t j = i; j > 0; j = bodies[j].parent) {
        for (const Axis& other : axes_of(bodies[j].joint)) {
          const int row = other.coordinate;
          if (j == i && row > column) continue;
          const bool is_twice = j != i && row == column;  // A follower, and its leader above it.
          mass(std::min(row, column), std::max(row, column)) +=
              (is_twice ? 2 : 1) * dot(other.motion, force);
        }
        force =
            move_force(bodies[j].origin, move_force(joint_transform(bodies[j].joint, q), force));
      }
    }
    Inertia& parent = composites[bodies[i].parent];
    parent = parent + bodies[i].origin * (joint_transform(bodies[i].joint, q) * composites[i]);
  }
  return std::move(mass).with_upper_mirrored();
}

}  // namespace kinescope::dynamics
