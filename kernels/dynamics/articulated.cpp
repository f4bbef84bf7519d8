#include "kernels/dynamics/articulated.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace kinescope::dynamics {
namespace {

using Six = std::array<Scalar, 6>;
using Symmetric = std::array<Six, 6>;

Six six_of(const Spatial& spatial) { return std::bit_cast<Six>(spatial); }
Spatial spatial_of(const Six& parts) { return std::bit_cast<Spatial>(parts); }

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
    return six_of(inertia * spatial_of(unit))[i];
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
      const Six column = six_of(move_force(transform, spatial_of(before[j])));
      for (size_t i = 0; i < 6; ++i) matrix[i][j] = column[i];
    }
  }
  return symmetric([&](size_t i, size_t j) { return matrix[i][j]; });
}

}  // namespace

ArticulatedInertias::ArticulatedInertias(const Model& model, const Vector& q)
    : model_(model), steps_(model.bodies.size()) {
  std::vector<Symmetric> inertias(model.bodies.size());
  for (size_t index = model.bodies.size() - 1; index > 0; --index) {
    const Body& body = model.bodies[index];
    Step& step = steps_[index] = {body.origin, joint_transform(body.joint, q)};
    Symmetric inertia = inertias[index] + matrix_of(body.inertia);
    for (const Axis& axis : axes_of(body.joint)) {
      const Six unit = six_of(axis.motion);
      const size_t k =
          std::ranges::find_if(unit, [](const Scalar& part) { return part.is(1); }) - unit.begin();
      const Six column = inertia[k];
      const Scalar inverse = 1 / (column[k] + body.rotor_inertia);
      Six ratios = six_of(inverse * spatial_of(column));
      ratios[k] = 1 - body.rotor_inertia * inverse;
      // Along the freed axis only the rotor resists, which written so is exactly zero without one.
      inertia = symmetric([&](size_t i, size_t j) {
        if (i == k || j == k) return body.rotor_inertia * ratios[i + j - k];
        return inertia[i][j] - ratios[i] * column[j];
      });
      step.pivots.push_back({axis, spatial_of(ratios), inverse});
    }
    inertias[body.parent] = inertias[body.parent] + moved(step.origin, moved(step.joint, inertia));
  }
}

void ArticulatedInertias::share_frame(const std::vector<Transform>& poses) {
  if (std::exchange(shares_frame_, true)) return;
  for (size_t i = 1; i < steps_.size(); ++i) {
    steps_[i].origin = steps_[i].joint = {};
    for (Pivot& pivot : steps_[i].pivots) {
      pivot.axis.motion = move_motion(poses[i], pivot.axis.motion);
      pivot.ratios = move_force(poses[i], pivot.ratios);
    }
  }
}

Vector ArticulatedInertias::solve(Vector forces) const {
  const std::vector<Body>& bodies = model_.bodies;
  std::vector<Spatial> handed_on(bodies.size());
  for (size_t i = bodies.size() - 1; i > 0; --i) {
    Spatial force = handed_on[i];
    for (const Pivot& pivot : steps_[i].pivots) {
      Scalar& spare = forces[pivot.axis.coordinate];
      spare += -dot(pivot.axis.motion, force);
      force = force + spare * pivot.ratios;
    }
    Spatial& parent = handed_on[bodies[i].parent];
    parent = parent + move_force(steps_[i].origin, move_force(steps_[i].joint, force));
  }

  std::vector<Spatial> accelerations(bodies.size());
  for (size_t i = 1; i < bodies.size(); ++i) {
    const auto& [origin, joint, pivots] = steps_[i];
    Spatial& own = accelerations[i] =
        motion_inside(joint, motion_inside(origin, accelerations[bodies[i].parent]));
    for (const Pivot& pivot : pivots | std::views::reverse) {
      Scalar& result = forces[pivot.axis.coordinate];
      result = result * pivot.inverse - dot(pivot.ratios, own);
      own = own + result * pivot.axis.motion;
    }
  }
  return forces;
}

}  // namespace kinescope::dynamics
