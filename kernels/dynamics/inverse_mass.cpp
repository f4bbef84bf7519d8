#include "kernels/dynamics/inverse_mass.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/dynamics/jacobian.hpp"
#include "kernels/dynamics/kinematics.hpp"
#include "kernels/dynamics/mass_matrix.hpp"
#include "kernels/dynamics/world_state.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::dynamics {
namespace {

std::variant<Factors, ArticulatedInertias> way_for(const Model& model, const Vector& q,
                                                   Method method, const AddedInertia& added) {
  if (method == factors) return Factors(mass_matrix(model, q, added));
  if (std::cmp_not_equal(model.axes.size(), model.velocity_count)) {
    throw Error("ABA cannot follow mimic joints. Use method=factors.");
  }
  return ArticulatedInertias(model, q, added);
}

}  // namespace

Method usual_method(const Tree& tree) {
  constexpr int most_for_an_arm = 10;
  const auto has = [&](auto test) { return std::ranges::any_of(tree.links, test, &Link::joint); };
  if (has([](const Joint& joint) { return joint.mimic.has_value(); })) return factors;
  const bool has_base = has([](const Joint& joint) { return joint.velocity_count() > 1; });
  return has_base || tree.velocity_count > most_for_an_arm ? aba : factors;
}

void check_masses(const Tree& tree) {
  const Model model = constant_model(tree);
  Vector q;
  for (int k = 0; k < tree.position_count; ++k)
    q.emplace_back(std::sin(k + 1));  // Nothing lines up.
  Matrix mass = mass_matrix(model, q);
  double largest = 1e-30;
  for (size_t k = 0; k < mass.rows; ++k) largest = std::max(largest, mass(k, k).constant());
  // A trace of inertia keeps the factors finite past the first joint at fault.
  const double trace = 1e-15 * largest;
  for (size_t k = 0; k < mass.rows; ++k) mass(k, k) += trace;
  const Factors factors(mass);

  std::string massless;
  for (const int link : tree.independent_joints()) {
    const Joint& joint = tree.links[link].joint;
    const auto is_massless = [&](const Axis& axis) {
      return !(1 / factors.inverse_pivot(axis.coordinate).constant() > 100 * trace);
    };
    if (std::ranges::any_of(axes_of(joint), is_massless))
      massless += (massless.empty() ? "" : ", ") + joint.name;
  }
  if (massless.empty()) return;
  throw Error(
      "These joints move no mass, so their accelerations have no value: {}. Give their links an "
      "<inertial>, or give them a --rotor-inertia.",
      massless);
}

InverseMass::InverseMass(const Model& model, const Vector& q, Method method,
                         const AddedInertia& added)
    : model_(model), q_(q), way_(way_for(model, q, method, added)) {}

Vector InverseMass::solve(Vector forces) const {
  solve_each({&forces, 1});
  return forces;
}

void InverseMass::solve_each(std::span<Vector> columns) const {
  if (const auto* articulated = std::get_if<ArticulatedInertias>(&way_))
    return articulated->solve(columns);
  for (Vector& column : columns) column = std::get<Factors>(way_).solve(std::move(column));
}

void InverseMass::prepare_for_columns() {
  if (auto* articulated = std::get_if<ArticulatedInertias>(&way_)) {
    articulated->share_frame(body_poses(model_, q_, central_body(model_)));
  }
}

Matrix InverseMass::matrix() {
  const auto* factored = std::get_if<Factors>(&way_);
  if (factored != nullptr && model_.team == nullptr) return factored->inverse();
  prepare_for_columns();
  return by_columns(model_, model_.velocity_count,
                    [&](const Lane& lane) { return solve(model_.unit(lane)); })
      .with_upper_mirrored();
}

Matrix operational_inertia(const Model& model, const InverseMass& mass, const Vector& q, int link) {
  const Matrix map = jacobian(model, q, Vector(model.velocity_count), link).value;
  const std::vector<Vector> columns = spread(model.team, 6, [&](const Lane& lane) {
    const Vector accelerations =
        mass.solve(lane.pick([&](int k) { return map.some_rows(k, 1).values; }));
    Vector column(6);
    for (size_t row = 0; row < 6; ++row) {
      for (size_t k = 0; k < map.columns; ++k) column[row] += map(row, k) * accelerations[k];
    }
    return column;
  });
  Matrix mobility{6, 6};
  for (size_t k = 0; k < 6; ++k) mobility.add_to_column(k, columns[k]);
  return Factors(mobility).inverse();
}

}  // namespace kinescope::dynamics
