#include "kernels/dynamics/regressor.hpp"

#include "kernels/dynamics/world_state.hpp"

namespace kinescope::dynamics {
namespace {

constexpr int parameters = 10;

/// A body whose k-th parameter is one, and whose others are zero.
Inertia unit_inertia(int k) {
  std::array<Scalar, parameters> unit;
  unit[k] = 1;
  const auto& [mass, x, y, z, xx, xy, yy, xz, yz, zz] = unit;
  const Scalar half_trace = 0.5 * (xx + yy + zz);
  return {mass, {x, y, z}, {half_trace - xx, -xy, -xz, half_trace - yy, -yz, half_trace - zz}};
}

}  // namespace

Matrix regressor(const Model& model, const Vector& q, const Vector& v, const Vector& a,
                 const std::function<Vector(const Vector&)>& finish) {
  const WorldState state(model, q, v, a, central_body(model));
  std::vector<int> bodies;
  for (int i = 0; i < std::ssize(model.bodies); ++i) {
    if (model.bodies[i].link >= 0) bodies.push_back(i);
  }

  const auto forces = spread(model.team, bodies.size(), [&](const Lane& lane) {
    const BodyState body = lane.pick([&](int k) { return state.bodies[bodies[k]]; });
    const Transform pose = body.pose * lane.pick([&](int k) {
      return model.links[model.bodies[bodies[k]].link].placement;
    });
    const Spatial velocity = motion_inside(pose, body.velocity);
    const Spatial acceleration = motion_inside(pose, body.acceleration);
    std::array<Spatial, parameters> each;
    for (int k = 0; k < parameters; ++k)
      each[k] = move_force(pose, force_for(unit_inertia(k), velocity, acceleration));
    return each;
  });

  Matrix result{static_cast<size_t>(model.velocity_count), parameters * bodies.size()};
  // Neighbouring columns are written sooner together, unless finishing both outgrows the registers.
  const int each = finish && result.rows > 20 ? 1 : 2;
  const std::vector<Vector> found =
      spread(model.team, result.columns / each, [&](const Lane& lane) {
        std::vector<Spatial> own(each);
        for (int side = 0; side < each; ++side) {
          own[side] = lane.pick(
              [&](int k) { return forces[k * each / parameters][k * each % parameters + side]; });
        }
        std::vector columns(each, Vector(result.rows));
        for (size_t row = 0; row < model.axes.size(); ++row) {
          const Axis& axis = model.axes[row];
          const Scalar bearing = lane.where(
              [&](int k) { return model.carries(axis.body, bodies[k * each / parameters]); });
          for (int side = 0; side < each && !bearing.is(0); ++side)
            columns[side][axis.coordinate] += bearing * dot(state.axes[row].motion, own[side]);
        }
        Vector both;
        for (const Vector& column : columns)
          both = joined({both, finish ? finish(column) : column});
        return both;
      });
  for (size_t k = 0; k < result.columns; ++k)
    result.add_to_column(k, std::span(found[k / each]).subspan(k % each * result.rows));
  return result;
}

}  // namespace kinescope::dynamics
