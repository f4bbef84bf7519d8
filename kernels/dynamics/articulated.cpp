#include "kernels/dynamics/articulated.hpp"

#include <algorithm>
#include <ranges>

#include "kernels/dynamics/joint.hpp"

namespace kinescope::dynamics {
namespace {

using Six = std::array<Scalar, 6>;
using Symmetric = std::array<Six, 6>;

Six parts_of(const Spatial& spatial) {
  const auto& [linear, angular] = spatial;
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

Spatial spatial_of(const Six& parts) {
  return {{parts[0], parts[1], parts[2]}, {parts[3], parts[4], parts[5]}};
}

template <class Entry>
Symmetric symmetric(const Entry& entry) {
  Symmetric matrix;
  for (size_t i = 0; i < 6; ++i) {
    for (size_t j = 0; j <= i; ++j) matrix[i][j] = matrix[j][i] = entry(i, j);
  }
  return matrix;
}

Symmetric matrix_of(const Inertia& inertia) {
  return symmetric([&](size_t i, size_t j) {
    Six unit;
    unit[j] = 1;
    return parts_of(inertia * spatial_of(unit))[i];
  });
}

Symmetric operator+(const Symmetric& a, const Symmetric& b) {
  return symmetric([&](size_t i, size_t j) { return a[i][j] + b[i][j]; });
}

/// Seen from the outer frame: its columns move as forces do, and then its rows.
Symmetric moved(const Transform& transform, Symmetric matrix) {
  for (int side = 0; side < 2; ++side) {
    const Symmetric before = matrix;
    for (size_t j = 0; j < 6; ++j) {
      const Six column = parts_of(move_force(transform, spatial_of(before[j])));
      for (size_t i = 0; i < 6; ++i) matrix[i][j] = column[i];
    }
  }
  return symmetric([&](size_t i, size_t j) { return matrix[i][j]; });
}

/// A motion of the outer frame, seen from the inner.
Spatial inward(const Transform& transform, const Spatial& motion) {
  const Mat3 back = transform.rotation.transposed();
  return {back * (motion.linear + cross(motion.angular, transform.translation)),
          back * motion.angular};
}

}  // namespace

ArticulatedInertias::ArticulatedInertias(const Model& model, const Vector& q)
    : model_(model), joints_(model.bodies.size()), pivots_(model.bodies.size()) {
  std::vector<Symmetric> inertias(model.bodies.size());
  for (size_t index = model.bodies.size() - 1; index > 0; --index) {
    const Body& body = model.bodies[index];
    Symmetric inertia = inertias[index] + matrix_of(body.inertia);
    for (const auto& [coordinate, axis] : axes_of(body.joint)) {
      const Six unit = parts_of(axis);
      const size_t k =
          std::ranges::find_if(unit, [](const Scalar& part) { return part.is(1); }) - unit.begin();
      const Six column = inertia[k];
      const Scalar inverse = 1 / (column[k] + body.rotor_inertia);
      Six ratios = parts_of(inverse * spatial_of(column));
      ratios[k] = 1 - body.rotor_inertia * inverse;
      // Along the freed axis only the rotor resists, which written so is exactly zero without one.
      inertia = symmetric([&](size_t i, size_t j) {
        if (i == k || j == k) return body.rotor_inertia * ratios[i + j - k];
        return inertia[i][j] - ratios[i] * column[j];
      });
      pivots_[index].push_back({coordinate, axis, spatial_of(ratios), inverse});
    }
    joints_[index] = joint_transform(body.joint, q);
    inertias[body.parent] =
        inertias[body.parent] + moved(body.origin, moved(joints_[index], inertia));
  }
}

Vector ArticulatedInertias::solve(Vector forces) const {
  const std::vector<Body>& bodies = model_.bodies;
  std::vector<Spatial> handed_on(bodies.size());
  for (size_t i = bodies.size() - 1; i > 0; --i) {
    Spatial force = handed_on[i];
    for (const Pivot& pivot : pivots_[i]) {
      Scalar& spare = forces[pivot.coordinate];
      spare += -dot(pivot.axis, force);
      force = force + spare * pivot.ratios;
    }
    Spatial& parent = handed_on[bodies[i].parent];
    parent = parent + move_force(bodies[i].origin, move_force(joints_[i], force));
  }

  std::vector<Spatial> accelerations(bodies.size());
  for (size_t i = 1; i < bodies.size(); ++i) {
    Spatial& own = accelerations[i] =
        inward(joints_[i], inward(bodies[i].origin, accelerations[bodies[i].parent]));
    for (const Pivot& pivot : pivots_[i] | std::views::reverse) {
      Scalar& result = forces[pivot.coordinate];
      result = result * pivot.inverse - dot(pivot.ratios, own);
      own = own + result * pivot.axis;
    }
  }
  return forces;
}

Matrix ArticulatedInertias::inverse() const {
  Matrix inverse(model_.velocity_count, model_.velocity_count);
  for (size_t j = 0; j < inverse.columns; ++j) {
    Vector unit(inverse.columns);
    unit[j] = 1;
    const Vector column = solve(unit);
    for (size_t i = 0; i <= j; ++i) inverse(i, j) = inverse(j, i) = column[i];
  }
  return inverse;
}

}  // namespace kinescope::dynamics
