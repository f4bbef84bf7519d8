#include "kernels/dynamics/articulated.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace kinescope::dynamics {

ArticulatedInertias::ArticulatedInertias(const Model& model, const Vector& q,
                                         const AddedInertia& added)
    : model_(model), steps_(model.bodies.size()) {
  std::vector<SpatialMatrix> inertias = added.on_bodies;
  for (size_t index = model.bodies.size() - 1; index > 0; --index) {
    const Body& body = model.bodies[index];
    Step& step = steps_[index] = {body.origin, joint_transform(body.joint, q)};
    SpatialMatrix inertia = inertias[index] + SpatialMatrix::of(body.inertia);
    for (const Axis& axis : axes_of(body.joint)) {
      const Six unit = six_of(axis.motion);
      const size_t k =
          std::ranges::find_if(unit, [](const Scalar& part) { return part.is(1); }) - unit.begin();
      const Six column = inertia.rows[k];
      const Scalar rotor = body.rotor_inertia + added.on_coordinates[axis.coordinate];
      const Scalar inverse = 1 / (column[k] + rotor);
      Six ratios = six_of(inverse * spatial_of(column));
      ratios[k] = 1 - rotor * inverse;
      // Along the freed axis only the rotor resists, which written so is exactly zero without one.
      inertia = SpatialMatrix::symmetric([&](size_t i, size_t j) {
        if (i == k || j == k) return rotor * ratios[i + j - k];
        return inertia.rows[i][j] - ratios[i] * column[j];
      });
      step.pivots.push_back({axis, spatial_of(ratios), inverse});
    }
    inertias[body.parent] = inertias[body.parent] + step.origin * (step.joint * inertia);
  }
}

void ArticulatedInertias::share_frame(const std::vector<Transform>& poses) {
  if (std::exchange(shares_frame_, true)) return;
  std::vector<Pivot*> pivots;
  for (Step& step : steps_) {
    step.origin = step.joint = {};
    for (Pivot& pivot : step.pivots) pivots.push_back(&pivot);
  }
  const std::vector<Spatial> ratios = spread(model_.team, pivots.size(), [&](const Lane& lane) {
    return move_force(lane.pick([&](int k) { return poses[model_.axes[k].body]; }),
                      lane.pick([&](int k) { return pivots[k]->ratios; }));
  });
  for (size_t k = 0; k < pivots.size(); ++k) {
    pivots[k]->axis.motion = move_motion(poses[model_.axes[k].body], pivots[k]->axis.motion);
    pivots[k]->ratios = ratios[k];
  }
}

void ArticulatedInertias::solve(std::span<Vector> columns) const {
  const std::vector<Body>& bodies = model_.bodies;
  std::vector handed_on(columns.size(), std::vector<Spatial>(bodies.size()));
  for (size_t i = bodies.size() - 1; i > 0; --i) {
    for (size_t k = 0; k < columns.size(); ++k) {
      Spatial force = handed_on[k][i];
      for (const Pivot& pivot : steps_[i].pivots) {
        Scalar& spare = columns[k][pivot.axis.coordinate];
        spare += -dot(pivot.axis.motion, force);
        force = force + spare * pivot.ratios;
      }
      Spatial& parent = handed_on[k][bodies[i].parent];
      parent = parent + move_force(steps_[i].origin, move_force(steps_[i].joint, force));
    }
  }

  std::vector accelerations(columns.size(), std::vector<Spatial>(bodies.size()));
  for (size_t i = 1; i < bodies.size(); ++i) {
    const auto& [origin, joint, pivots] = steps_[i];
    for (size_t k = 0; k < columns.size(); ++k) {
      Spatial& own = accelerations[k][i] =
          motion_inside(joint, motion_inside(origin, accelerations[k][bodies[i].parent]));
      for (const Pivot& pivot : pivots | std::views::reverse) {
        Scalar& result = columns[k][pivot.axis.coordinate];
        result = result * pivot.inverse - dot(pivot.ratios, own);
        own = own + result * pivot.axis.motion;
      }
    }
  }
}

}  // namespace kinescope::dynamics
