#include "kernels/dynamics/composites.hpp"

#include <algorithm>

namespace kinescope::dynamics {
namespace {

Composite one_body(const BodyState& state, const Inertia& own) {
  const Inertia inertia = state.pose * own;
  const auto& [drift, spin] = state.velocity;
  // ∫ r ṙᵀ dm
  const auto& [x, y, z] = inertia.second.matrix();
  const Mat3 half =
      Mat3{cross(spin, x), cross(spin, y), cross(spin, z)} + outer(inertia.first, drift);
  return {inertia, inertia * state.velocity, Moments::upper_of(half + half.transposed()),
          force_for(inertia, state.velocity, state.acceleration)};
}

void add_wrench(Composite& body, const Vec3& point, const Spatial& wrench) {
  body.force = body.force + -1 * move_force({.translation = point}, wrench);
  body.load = body.load + wrench;
  body.load_moments = body.load_moments + outer(wrench.linear, point);
}

/// Each of a composite's numbers is summed apart from the others, so those are the lanes.
std::vector<Composite> sum_over_subtrees(const Model& model, std::vector<Composite> bodies) {
  const auto column_of = [&](size_t number) {
    Vector column;
    for (Composite& body : bodies) column.push_back(trace::numbers_of(body)[number]);
    return column;
  };
  std::vector<size_t> varying;
  for (size_t number = 0; number < trace::numbers_of(bodies[0]).size(); ++number) {
    if (!std::ranges::all_of(column_of(number), [](const Scalar& x) { return x.is(0); }))
      varying.push_back(number);
  }
  const std::vector<Vector> sums = spread(model.team, varying.size(), [&](const Lane& lane) {
    Vector sum = lane.pick([&](int k) { return column_of(varying[k]); });
    for (size_t i = sum.size() - 1; i > 0; --i) sum[model.bodies[i].parent] += sum[i];
    return sum;
  });
  for (size_t k = 0; k < varying.size(); ++k) {
    for (size_t i = 0; i < bodies.size(); ++i)
      trace::numbers_of(bodies[i])[varying[k]] = sums[k][i];
  }
  return bodies;
}

}  // namespace

std::vector<Composite> composites_of(const Model& model, const WorldState& state,
                                     const std::vector<Inertia>& inertias,
                                     const std::vector<ExternalWrench>& wrenches) {
  std::vector<Composite> bodies = spread(model.team, inertias.size() - 1, [&](const Lane& lane) {
    return one_body(lane.pick([&](int k) { return state.bodies[k + 1]; }),
                    lane.pick([&](int k) { return inertias[k + 1]; }));
  });
  bodies.insert(bodies.begin(), Composite{});
  const Mat3& from_world = state.bodies[0].pose.rotation;
  for (const auto& [link, wrench] : wrenches) {
    const auto& [body, placement] = model.links[link];
    add_wrench(bodies[body], state.bodies[body].pose * placement.translation,
               {from_world * wrench.linear, from_world * wrench.angular});
  }
  return sum_over_subtrees(model, std::move(bodies));
}

}  // namespace kinescope::dynamics
